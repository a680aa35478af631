import { assertNoNewCredentials } from '@muster/credentials';
import { isMember, Refused, type StateSlice } from '@muster/domain';
import { keysOf, sameJson } from '@muster/json';
import type { Agent, AgentEvent } from '../agent';
import { assertValidDefinition, SELF_EDITABLE, type Definition } from '../definition/definition';
import { editAgent, type Author } from '../definition/definition.decisions';
import { callerHasSubject } from '../visibility';
import { applyProfileParts, currentValuesOf, partsChangedSince } from './profile-parts';
import { proposalOf, type Proposal } from './proposal';
import { selfEditEvents, type ProfileParts } from './self-edit.events';

export const MAX_OPEN_PROPOSALS = 20;

export interface SelfEditState {
  openProposals: Proposal[];
}

export const selfEditSlice: StateSlice<SelfEditState, typeof selfEditEvents> = {
  events: selfEditEvents,
  initial: { openProposals: [] },
  snapshotVersion: 0,
  evolve({ openProposals }, event) {
    switch (event.type) {
      case 'SelfEditProposed':
        return { openProposals: [...openProposals, proposalOf(event)] };
      case 'SelfEditApproved':
      case 'SelfEditRejected':
        return { openProposals: openProposals.filter(({ id }) => id !== event.data.proposalId) };
    }
  },
};

export interface ProposalReview {
  proposalId: string;
  comment: string | null;
}

export function proposeSelfEdit(
  agent: Agent,
  proposalId: string,
  reason: string,
  changes: ProfileParts,
  { allowSecrets }: Pick<Author, 'allowSecrets'> = {},
): AgentEvent[] {
  assertSelfEditable(agent.definition, changes);
  const before = currentValuesOf(agent.definition, changes);
  if (sameJson(before, changes)) throw Refused.conflict('nothing_to_change', 'The profile already is as proposed.');
  assertValidDefinition(applyProfileParts(agent.definition, changes));
  if (!allowSecrets) assertNoNewCredentials({ ...changes, reason }, agent.definition);
  if (agent.openProposals.length >= MAX_OPEN_PROPOSALS) {
    throw Refused.conflict(
      'too_many_proposals',
      `The agent has ${MAX_OPEN_PROPOSALS} open proposals. Wait for a decision.`,
    );
  }
  return [{ type: 'SelfEditProposed', data: { proposalId, reason, changes, before, baseVersion: agent.version } }];
}

export function approveSelfEdit(agent: Agent, { proposalId, comment }: ProposalReview, reviewer: Author): AgentEvent[] {
  const proposal = requireOpenProposal(agent, proposalId, reviewer);
  const stalePaths = partsChangedSince(agent.definition, proposal);
  if (stalePaths.length > 0) {
    const errors = stalePaths.map((path) => ({ path, message: 'has changed since the proposal was made' }));
    throw Refused.conflict('stale_proposal', `The proposal is stale: ${stalePaths.join(', ')} changed since.`, errors);
  }
  const { changes, reason } = proposal;
  if (!reviewer.allowSecrets) assertNoNewCredentials({ comment, message: reviewer.message });
  // The proposal's own text was checked when it was made.
  const author = { ...reviewer, message: reviewer.message ?? reason, allowSecrets: true };
  return [
    { type: 'SelfEditApproved', data: { proposalId, changes, comment, version: agent.version + 1 } },
    ...editAgent(agent, applyProfileParts(agent.definition, changes), author, {
      cause: 'self-edit',
      proposalId,
    }),
  ];
}

export function rejectSelfEdit(agent: Agent, { proposalId, comment }: ProposalReview, reviewer: Author): AgentEvent[] {
  const { changes } = requireOpenProposal(agent, proposalId, reviewer);
  if (!reviewer.allowSecrets) assertNoNewCredentials({ comment });
  return [{ type: 'SelfEditRejected', data: { proposalId, changes, comment } }];
}

function requireOpenProposal(agent: Agent, proposalId: string, reviewer: Author): Proposal {
  const proposal = agent.openProposals.find(({ id }) => id === proposalId);
  if (reviewer.actor.kind !== 'human')
    throw Refused.forbidden('human_required', 'Only a human member may decide a self-edit.');
  // The handler has already refused an id that never existed.
  if (!proposal) throw Refused.conflict('already_decided', 'The proposal has been decided already.');
  if (isMember(proposal.proposedBy) && callerHasSubject(reviewer, proposal.proposedBy.id)) {
    throw Refused.forbidden('own_proposal', 'Someone other than the proposer must decide a self-edit.');
  }
  return proposal;
}

function assertSelfEditable({ selfEdit }: Definition, changes: ProfileParts): void {
  if (!selfEdit.enabled)
    throw Refused.forbidden('self_edit_disabled', 'This agent may not propose edits to its profile.');
  const touched = keysOf(changes);
  if (touched.length === 0) throw Refused.body(`must hold one of: ${SELF_EDITABLE.join(', ')}`);

  const forbiddenFields = touched.filter((field) => !(selfEdit.fields ?? SELF_EDITABLE).includes(field));
  if (forbiddenFields.length === 0) return;
  const errors = forbiddenFields.map((path) => ({ path, message: "is not among the agent's selfEdit.fields" }));
  throw Refused.forbidden(
    'field_not_self_editable',
    `This agent may not propose to change ${forbiddenFields.join(', ')}.`,
    errors,
  );
}
