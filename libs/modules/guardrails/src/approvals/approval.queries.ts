import { deniesChecks, RunIndex, StopService, type Directive } from '@muster/activity';
import { AgentFinder, agentStreamKey, ofVisibleAgents, RegistryProjection, type AgentTarget } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, Refused } from '@muster/domain';
import type { Caller } from '@muster/identity';
import type { Page, PageRequest } from '@muster/paging';
import { findPage, Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import type { Document } from 'mongodb';
import type { Approval, ApprovalStatus } from './approval.decisions';
import { ApprovalProjection } from './approval.projection';
import { approvalAt, ApprovalService } from './approval.service';

export interface ApprovalView extends Approval {
  agentName: string;
}

export class ListApprovals extends QueryOf<
  { caller: Caller; filter: PageRequest & { status?: ApprovalStatus } },
  Page<ApprovalView>
>() {}

export class GetApproval extends QueryOf<{ caller: Caller; id: string }, ApprovalView>() {}

export interface AwaitedApproval extends Approval {
  directive: Directive;
}

export class AwaitApproval extends QueryOf<AgentTarget & { id: string; waitSeconds: number }, AwaitedApproval>() {}

/** How often a wait looks for a stop, which makes the approval useless. */
const STOP_POLL_MS = 500;

@Injectable()
export class ApprovalQueries {
  constructor(
    private readonly projections: Projections,
    private readonly agents: AgentFinder,
    private readonly approvals: ApprovalService,
    private readonly runs: RunIndex,
    private readonly stops: StopService,
    private readonly clock: Clock,
  ) {}

  @Handles(ListApprovals)
  async listApprovals({ caller, filter: query }: ListApprovals): Promise<Page<ApprovalView>> {
    const now = this.clock.now();
    const filter = { workspaceId: caller.workspaceId, ...(query.status && statusConditions(query.status, now)) };
    const agents = await this.projections.read(RegistryProjection, caller, (docs) => Promise.resolve(docs.agents));
    const page = await this.projections.read(ApprovalProjection, caller, ({ approvals }) =>
      findPage(
        approvals,
        { filter, sort: { position: -1 }, then: ofVisibleAgents(agents, caller, { deleted: false }) },
        query,
      ),
    );
    const views = await mapConcurrently(page.items, ({ approval }) =>
      this.viewIfVisible(caller, approvalAt(approval, now)),
    );
    return { ...page, items: views.filter((view) => view !== undefined) };
  }

  @Handles(GetApproval)
  async getApproval({ caller, id }: GetApproval): Promise<ApprovalView> {
    const approval = await this.approvals.find(caller.workspaceId, id);
    const view = approval && (await this.viewIfVisible(caller, approval));
    if (!view) throw Refused.notFound('approval');
    return view;
  }

  @Handles(AwaitApproval)
  async awaitApproval({ caller, ref, id, waitSeconds }: AwaitApproval): Promise<AwaitedApproval> {
    const agent = await this.agents.find(caller, ref);
    let approval = await this.approvals.find(agent.workspaceId, id);
    if (approval?.agentId !== agent.id || approval.runId !== (caller.tokenRunId ?? approval.runId))
      throw Refused.notFound('approval');

    for (const deadline = performance.now() + waitSeconds * 1000; ;) {
      const run =
        approval.runId === null ? undefined : await this.runs.findCached(agentStreamKey(agent), approval.runId);
      const directive = await this.stops.directiveFor(agent, run, 'cached');
      const leftMs = deadline - performance.now();
      if (approval.status !== 'pending' || deniesChecks(directive) || leftMs <= 0) return { ...approval, directive };
      approval = await this.approvals.awaitDecision(agent.workspaceId, approval, Math.min(leftMs, STOP_POLL_MS));
    }
  }

  private async viewIfVisible(caller: Caller, approval: Approval): Promise<ApprovalView | undefined> {
    const agent = await this.agents.tryFind(caller, approval.agentId);
    return agent && { ...approval, agentName: agent.definition.name };
  }
}

export function statusConditions(status: ApprovalStatus, now: Date): Document {
  const lapsed = { 'approval.usedAt': null, 'approval.expiresAt': { $lte: now.toISOString() } };
  if (status === 'expired') return { 'approval.status': { $in: ['pending', 'approved'] }, ...lapsed };
  return { 'approval.status': status, ...(status !== 'rejected' && { $nor: [lapsed] }) };
}
