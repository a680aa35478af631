import { TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { Flag, Integer, OneOf, optional, PageQuery, singleLine, SomeOf, Text, Time } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Get, Param, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RUN_LIVE_STATES, type RunLiveState } from '../presence/live-state';
import { LIVENESSES, RUN_STATUSES, type Liveness, type RunStatus } from './run';
import type { ReportReceipt } from './run-receipts.service';
import type { RunView } from './run-view.service';
import { ReportRun } from './run.commands';
import { RunPath, RunReportFields } from './run.dto';
import { GetRun, GetRunPrompt, ListRuns, type RunFilter, type RunPrompt } from './run.queries';

class RunsQuery extends PageQuery implements RunFilter {
  @OneOf(RUN_STATUSES, optional) status?: RunStatus;
  @OneOf(RUN_LIVE_STATES, optional) liveState?: RunLiveState;
  @SomeOf(LIVENESSES, 1, { ...optional, description: 'Any of these, separated by commas.' }) liveness?: Liveness[];
  @Text(singleLine(200), { ...optional, description: "A part of the run's id or of its error, in any case." })
  q?: string;
  @Integer(1, 2_147_483_647, { ...optional, description: 'The version of the agent.' }) version?: number;
  @Time({ ...optional, description: 'Runs created at this time or later.' }) from?: string;
  @Time({ ...optional, endsSpan: true, description: 'Runs created before this time, or up to the end of this date.' })
  to?: string;
  @Flag({ ...optional, description: 'Also child runs that finished more than `archive_after_minutes` ago.' })
  includeArchived?: boolean;
}

@ApiTags('Runs')
@Controller('v1')
export class RunsController extends BusController {
  @Put('agents/:id/runs/:runId')
  @Route("Report a run's totals so far", { access: 'runtime:use', runToken: 'also-after-the-run' })
  reportRun(
    @TargetAgent() target: AgentTarget,
    @Param() { runId }: RunPath,
    @Body() report: RunReportFields,
  ): Promise<ReportReceipt> {
    return this.commands.execute(new ReportRun({ runId, report, ...target }));
  }

  @Get('admin/runs')
  @Route("List all agents' runs, newest first", { access: 'agents:read' })
  listRuns(@CurrentCaller() caller: Caller, @Query() filter: RunsQuery): Promise<Page<RunView>> {
    return this.queries.execute(new ListRuns({ caller, filter }));
  }

  @Get('admin/agents/:id/runs')
  @Route("List one agent's runs, newest first", { access: 'agents:read' })
  listAgentRuns(@TargetAgent() target: AgentTarget, @Query() filter: RunsQuery): Promise<Page<RunView>> {
    return this.queries.execute(new ListRuns({ ...target, filter }));
  }

  @Get('admin/agents/:id/runs/:runId')
  @Route('Read a run', { access: 'agents:read' })
  getRun(@TargetAgent() target: AgentTarget, @Param('runId') runId: string): Promise<RunView> {
    return this.queries.execute(new GetRun({ ...target, runId }));
  }

  @Get('admin/agents/:id/runs/:runId/prompt')
  @Route('Read the very prefix that a run was given', { access: 'agents:read' })
  getRunPrompt(@TargetAgent() target: AgentTarget, @Param('runId') runId: string): Promise<RunPrompt> {
    return this.queries.execute(new GetRunPrompt({ ...target, runId }));
  }
}
