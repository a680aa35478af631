import { BusController } from '@muster/cqrs';
import { anyText, OneOf, optional, optionalOrNull, PageQuery, Text, TextMap } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { DEFINITION_LIMITS } from '../definition/definition';
import { IDENTITY_MAP, LONG_TEXT, SECTION_NAME } from '../definition/definition.dto';
import { TargetAgent, type AgentTarget } from '../target-agent.decorator';
import { PROPOSAL_STATUSES, type Proposal } from './proposal';
import { DecideSelfEdit, ProposeSelfEdit } from './self-edit.commands';
import type { ProfileParts } from './self-edit.events';
import { GetSelfEdit, ListSelfEdits, type ProposalView } from './self-edit.queries';

export class ProposalFields implements ProfileParts {
  @Text({ expected: 'text, not blank, of at most 2000 characters', min: 1, max: 2_000, pattern: /\S/ })
  reason!: string;
  @Text(LONG_TEXT, optionalOrNull) persona?: string | null;
  @Text(LONG_TEXT, optional) onboarding?: string;
  @TextMap({ ...IDENTITY_MAP, nullValues: true }, { ...optional, description: 'The keys to set. Null removes one.' })
  identity?: Record<string, string | null>;
  @TextMap(
    { key: SECTION_NAME, value: LONG_TEXT, max: DEFINITION_LIMITS.sections, nullValues: true },
    { ...optional, description: 'The sections to set, by name. Null removes one; a new one goes last.' },
  )
  sections?: Record<string, string | null>;
}

export class SelfEditsQuery extends PageQuery {
  @OneOf(PROPOSAL_STATUSES, optional) status?: Proposal['status'];
}

class DecisionBody {
  @Text(anyText(2_000), optionalOrNull) comment?: string | null;
}

@ApiTags('Self-edits')
@Controller('v1')
export class SelfEditsController extends BusController {
  @Post('agents/:id/self-edits')
  @Route('Propose an edit to the profile, for a human to decide', {
    access: 'runtime:use',
    scanned: true,
    status: 201,
    repeatable: true,
  })
  proposeSelfEdit(
    @TargetAgent() target: AgentTarget,
    @Body() { reason, ...changes }: ProposalFields,
  ): Promise<ProposalView> {
    return this.commands.execute(new ProposeSelfEdit({ ...target, reason, changes }));
  }

  @Get('agents/:id/self-edits')
  @Route("List the agent's proposals, for its runtime", { access: 'runtime:use' })
  listOwnSelfEdits(@TargetAgent() target: AgentTarget, @Query() filter: SelfEditsQuery): Promise<Page<ProposalView>> {
    return this.queries.execute(new ListSelfEdits({ ...target, filter }));
  }

  @Get('admin/self-edits')
  @Route("List all agents' proposals, newest first", { access: 'agents:read' })
  listSelfEdits(@CurrentCaller() caller: Caller, @Query() filter: SelfEditsQuery): Promise<Page<ProposalView>> {
    return this.queries.execute(new ListSelfEdits({ caller, filter }));
  }

  @Get('admin/agents/:id/self-edits')
  @Route("List one agent's proposals, newest first", { access: 'agents:read' })
  listAgentSelfEdits(@TargetAgent() target: AgentTarget, @Query() filter: SelfEditsQuery): Promise<Page<ProposalView>> {
    return this.queries.execute(new ListSelfEdits({ ...target, filter }));
  }

  @Get('admin/agents/:id/self-edits/:pid')
  @Route('Read a proposal, with its diff', { access: 'agents:read' })
  getSelfEdit(@TargetAgent() target: AgentTarget, @Param('pid') proposalId: string): Promise<ProposalView> {
    return this.queries.execute(new GetSelfEdit({ ...target, proposalId }));
  }

  @Post('admin/agents/:id/self-edits/:pid/approve')
  @Route('Approve a proposal, which makes a version', { access: 'agents:write', versioned: true })
  approveSelfEdit(
    @TargetAgent() target: AgentTarget,
    @Param('pid') proposalId: string,
    @Body() { comment = null }: DecisionBody,
  ): Promise<ProposalView> {
    return this.commands.execute(
      new DecideSelfEdit({ ...target, decision: 'approve', review: { proposalId, comment } }),
    );
  }

  @Post('admin/agents/:id/self-edits/:pid/reject')
  @Route('Reject a proposal', { access: 'agents:write', versioned: true })
  rejectSelfEdit(
    @TargetAgent() target: AgentTarget,
    @Param('pid') proposalId: string,
    @Body() { comment = null }: DecisionBody,
  ): Promise<ProposalView> {
    return this.commands.execute(
      new DecideSelfEdit({ ...target, decision: 'reject', review: { proposalId, comment } }),
    );
  }
}
