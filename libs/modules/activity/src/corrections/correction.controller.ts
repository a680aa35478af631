import { TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { Decimal, singleLine, Text } from '@muster/http';
import { Route } from '@muster/identity';
import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { ReportReceipt } from '../runs/run-receipts.service';
import { COST, RunPath } from '../runs/run.dto';
import { CorrectRunCost } from './correction.commands';
import type { Correction } from './correction.decisions';

class CorrectionFields implements Correction {
  @Decimal(COST, { description: "The run's right cost so far." }) costCents!: number;
  @Text(singleLine(500), { masked: true, description: 'It is kept in the audit log.' }) reason!: string;
}

@ApiTags('Runs')
@Controller('v1/admin/agents/:id/runs/:runId/corrections')
export class CorrectionsController extends BusController {
  @Post()
  @Route("Correct a run's cost", { access: 'settings:write', repeatable: true })
  correctRunCost(
    @TargetAgent() target: AgentTarget,
    @Param() { runId }: RunPath,
    @Body() correction: CorrectionFields,
  ): Promise<ReportReceipt> {
    return this.commands.execute(new CorrectRunCost({ ...target, runId, correction }));
  }
}
