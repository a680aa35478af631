import { MAX_VERSION, TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { Decimal, ID, Integer, OneOf, optional, PageQuery, singleLine, Text, TextMap } from '@muster/http';
import { Route } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { RunStatus } from '../runs/run';
import type { ReportReceipt } from '../runs/run-receipts.service';
import { COST, MAX_TOKEN_COUNT, RunPath, TAGS, TokenFields } from '../runs/run.dto';
import { DEFAULT_TTL_SECONDS } from './hold-granter.service';
import type { HoldRequest } from './hold-size';
import { CreateHold, ReleaseHold, SettleHold, type NewHold } from './hold.commands';
import type { Settlement } from './hold.decisions';
import { ListHolds, type GrantedHold } from './hold.queries';

const MAX_TTL_SECONDS = 86_400;

const SERVICE_TIER = { ...optional, description: "The provider's, such as `priority`, where it changes the price." };

class HoldPath extends RunPath {
  @Text(ID) holdId!: string;
}

class HoldFields implements HoldRequest {
  @Text(ID, { ...optional, description: 'Your name for this call. A repeat gets the same hold, while that is open.' })
  callId?: string;
  @Decimal(COST, { ...optional, description: 'The most that the call can cost. Give this, or the token counts.' })
  cents?: number;
  @Text(singleLine(200), {
    masked: true,
    ...optional,
    description: "The run's model, or else the agent's, when left out.",
  })
  modelId?: string;
  @Integer(0, MAX_TOKEN_COUNT, { ...optional, description: 'The most input that the call can have.' })
  inputTokens?: number;
  @Integer(0, MAX_TOKEN_COUNT, optional) maxOutputTokens?: number;
  @Integer(0, MAX_TOKEN_COUNT, {
    ...optional,
    description: 'If the budget cannot pay for `maxOutputTokens`, Muster may grant a lower limit, down to this.',
  })
  minOutputTokens?: number;
  @Integer(0, MAX_TOKEN_COUNT, {
    ...optional,
    description: "The most input that can go to Anthropic's one-hour cache.",
  })
  longCacheWriteTokens?: number;
  @Text(singleLine(64), SERVICE_TIER) serviceTier?: string;
  @Integer(1, MAX_TTL_SECONDS, { ...optional, description: `${DEFAULT_TTL_SECONDS} when left out.` })
  ttlSeconds?: number;
  @TextMap(TAGS, { ...optional, description: "Added to the run's tags." }) tags?: Record<string, string>;
  @Integer(1, MAX_VERSION, { ...optional, description: 'The version of the agent that the run has.' }) version?: number;
}

class SettlementFields extends TokenFields implements Settlement {
  @Decimal(COST, { ...optional, description: 'Of this call alone. Without it, Muster prices the tokens.' })
  costCents?: number;
  @Text(singleLine(200), { masked: true, ...optional, description: "The hold's, when left out." }) modelId?: string;
  @Text(singleLine(200), { ...optional, description: 'The model that answered, if the provider names another.' })
  answeredBy?: string;
  @Integer(0, MAX_TOKEN_COUNT, {
    ...optional,
    description: "The part of `cacheWriteTokens` in Anthropic's one-hour cache.",
  })
  longCacheWriteTokens?: number;
  @Text(singleLine(64), SERVICE_TIER) serviceTier?: string;
  @OneOf(['completed', 'error'], { ...optional, description: "Also ends the run, if this was the run's last call." })
  status?: RunStatus;
}

@ApiTags('Holds')
@Controller('v1')
export class HoldsController extends BusController {
  @Get('admin/agents/:id/holds')
  @Route("List an agent's open holds, the first to expire first", { access: 'agents:read' })
  listHolds(@TargetAgent() target: AgentTarget, @Query() page: PageQuery): Promise<Page<GrantedHold>> {
    return this.queries.execute(new ListHolds({ ...target, page }));
  }

  @Post('agents/:id/runs/:runId/holds')
  @Route("Reserve a call's worst-case cost, if it fits under every cap", {
    access: 'runtime:use',
    status: 201,
    repeatable: true,
  })
  createHold(
    @TargetAgent() target: AgentTarget,
    @Param() { runId }: RunPath,
    @Body() request: HoldFields,
  ): Promise<NewHold> {
    return this.commands.execute(new CreateHold({ runId, request, ...target }));
  }

  @Put('agents/:id/runs/:runId/holds/:holdId')
  @Route('Record what the call really cost, and free the rest', {
    access: 'runtime:use',
    runToken: 'also-after-the-run',
  })
  settleHold(
    @TargetAgent() target: AgentTarget,
    @Param() { runId, holdId }: HoldPath,
    @Body() call: SettlementFields,
  ): Promise<ReportReceipt> {
    return this.commands.execute(new SettleHold({ runId, holdId, call, ...target }));
  }

  @Delete('agents/:id/runs/:runId/holds/:holdId')
  @Route('Free a hold whose call cost nothing', { access: 'runtime:use', status: 204, runToken: 'also-after-the-run' })
  releaseHold(@TargetAgent() target: AgentTarget, @Param() { runId, holdId }: HoldPath): Promise<void> {
    return this.commands.execute(new ReleaseHold({ ...target, runId, holdId }));
  }
}
