import { CommandOf, Handles } from '@muster/cqrs';
import { Refused } from '@muster/domain';
import { Injectable } from '@nestjs/common';
import { AgentFinder } from '../agent-finder.service';
import { AgentWriter } from '../agent-writer.service';
import type { AgentTarget } from '../target-agent.decorator';
import { AgentHistory } from '../versions/agent-history.service';
import { afterDecision, proposalOf } from './proposal';
import { approveSelfEdit, proposeSelfEdit, rejectSelfEdit, type ProposalReview } from './self-edit.decisions';
import type { ProfileParts } from './self-edit.events';
import { proposalView, type ProposalView } from './self-edit.queries';

export class ProposeSelfEdit extends CommandOf<
  AgentTarget & { reason: string; changes: ProfileParts },
  ProposalView
>() {}

export class DecideSelfEdit extends CommandOf<
  AgentTarget & { decision: 'approve' | 'reject'; review: ProposalReview },
  ProposalView
>() {}

@Injectable()
export class SelfEditCommands {
  constructor(
    private readonly writer: AgentWriter,
    private readonly finder: AgentFinder,
    private readonly history: AgentHistory,
  ) {}

  @Handles(ProposeSelfEdit)
  async proposeSelfEdit({ caller, ref, reason, changes }: ProposeSelfEdit): Promise<ProposalView> {
    const {
      agent,
      events: [proposed],
    } = await this.writer.change(caller, ref, (state, proposalId) =>
      proposeSelfEdit(state, proposalId, reason, changes, caller),
    );
    if (proposed?.type !== 'SelfEditProposed') throw new Error('A proposal was accepted, but not recorded.');
    return proposalView(proposalOf(proposed), agent);
  }

  @Handles(DecideSelfEdit)
  async decideSelfEdit({ caller, ref, decision, review }: DecideSelfEdit): Promise<ProposalView> {
    const found = await this.finder.find(caller, ref);
    const proposal = await this.history.proposal(found, review.proposalId);
    if (!proposal) throw Refused.notFound('proposal');

    const decide = decision === 'approve' ? approveSelfEdit : rejectSelfEdit;
    const {
      agent,
      events: [decided],
    } = await this.writer.change(caller, found.id, (state) => decide(state, review, caller));
    if (decided?.type !== 'SelfEditApproved' && decided?.type !== 'SelfEditRejected') {
      throw new Error('A decision was accepted, but not recorded.');
    }
    return proposalView(afterDecision(proposal, decided), agent);
  }
}
