import { TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { optionalOrNull, singleLine, Text } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { RunView } from '../runs/run-view.service';
import { RunPath } from '../runs/run.dto';
import type { Directive } from './directive';
import type { EmergencyStop } from './emergency-stop.decisions';
import { CancelRun, LiftEmergencyStop, StartEmergencyStop } from './stop.commands';
import { GetDirective, GetEmergencyStop } from './stop.queries';

class CancelFields {
  @Text(singleLine(500), { ...optionalOrNull, masked: true }) reason?: string | null;
}

class EmergencyStopFields {
  @Text(singleLine(500), { masked: true }) reason!: string;
}

const FOR_THE_RUN = { access: 'runtime:use', runToken: 'also-after-the-run' } as const;

@ApiTags('Stopping work')
@Controller('v1')
export class StopController extends BusController {
  @Post('admin/agents/:id/runs/:runId/cancel')
  @Route('Cancel a run and its children', { access: 'runs:cancel' })
  cancelRun(
    @TargetAgent() target: AgentTarget,
    @Param() { runId }: RunPath,
    @Body() { reason = null }: CancelFields,
  ): Promise<RunView> {
    return this.commands.execute(new CancelRun({ ...target, runId, reason }));
  }

  @Post('agents/:id/runs/:runId/cancel')
  @Route('Cancel a run and its children, as its runtime', FOR_THE_RUN)
  cancelOwnRun(
    @TargetAgent() target: AgentTarget,
    @Param() path: RunPath,
    @Body() fields: CancelFields,
  ): Promise<RunView> {
    return this.cancelRun(target, path, fields);
  }

  @Get('agents/:id/runs/:runId/directive')
  @Route('Ask whether a run is to go on', FOR_THE_RUN)
  getDirective(@TargetAgent() target: AgentTarget, @Param() { runId }: RunPath): Promise<Directive> {
    return this.queries.execute(new GetDirective({ ...target, runId }));
  }

  @Post('admin/emergency-stop')
  @Route('Stop every agent of the workspace', { access: 'settings:write' })
  startEmergencyStop(@CurrentCaller() caller: Caller, @Body() { reason }: EmergencyStopFields): Promise<EmergencyStop> {
    return this.commands.execute(new StartEmergencyStop({ caller, reason }));
  }

  @Get('admin/emergency-stop')
  @Route('See whether the workspace is under an emergency stop', { access: 'workspace:read' })
  getEmergencyStop(@CurrentCaller() caller: Caller): Promise<EmergencyStop> {
    return this.queries.execute(new GetEmergencyStop({ caller }));
  }

  @Delete('admin/emergency-stop')
  @Route('Lift the emergency stop', { access: 'settings:write', status: 204 })
  liftEmergencyStop(@CurrentCaller() caller: Caller): Promise<void> {
    return this.commands.execute(new LiftEmergencyStop({ caller }));
  }
}
