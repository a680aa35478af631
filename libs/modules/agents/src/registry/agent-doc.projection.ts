import { foldCase, qualifiedId, type Month, type StoredEvent } from '@muster/domain';
import type { Caller } from '@muster/identity';
import type { Collection, Document } from 'mongodb';
import { agentStreamKey, evolveAgent, INITIAL_SLICES, type Agent, type AgentEvent } from '../agent';
import { DEFAULT_DEFINITION, LONG_TEXTS } from '../definition/definition';
import type { LifecycleStatus } from '../lifecycle/lifecycle';
import { privateTo, viewerSubjects } from '../visibility';

export interface AgentDoc {
  _id: string;
  workspaceId: string;
  nameKey: string;
  privateTo: string | null;
  pausedByHand: boolean;
  archived: boolean;
  deleted: boolean;
  stoppedIn: Month | null;
  /** The folded agent without its long texts, labels and open requests. It is JSON text, so that users' keys never become MongoDB field names. */
  json: string;
}

const NO_LONG_TEXTS = Object.fromEntries(LONG_TEXTS.map((field) => [field, DEFAULT_DEFINITION[field]]));

const LEFT_OUT = { labels: {}, openProposals: [], openReleases: [] };

/** The document may be older than a feature, whose fields then have their initial values. */
export function agentFromDoc({ json }: Pick<AgentDoc, 'json'>): Agent {
  const stored = JSON.parse(json) as Agent;
  return { ...INITIAL_SLICES, ...stored, ...LEFT_OUT, definition: { ...DEFAULT_DEFINITION, ...stored.definition } };
}

export function foldAgentDoc(
  doc: AgentDoc | undefined,
  event: StoredEvent<AgentEvent>,
): { doc: AgentDoc; agent: Agent } {
  const fullAgent = evolveAgent(doc && agentFromDoc(doc), event);
  const agent = { ...fullAgent, definition: { ...fullAgent.definition, ...NO_LONG_TEXTS }, ...LEFT_OUT };
  return {
    agent,
    doc: {
      _id: qualifiedId(agentStreamKey(agent)),
      workspaceId: agent.workspaceId,
      nameKey: foldCase(agent.definition.name),
      privateTo: privateTo(agent),
      pausedByHand: agent.pausedByHand,
      archived: agent.archived,
      deleted: agent.deletedAt !== null,
      stoppedIn: doc?.stoppedIn ?? null,
      json: JSON.stringify(agent),
    },
  };
}

export function visibleTo(caller: Caller): { workspaceId: string; privateTo: object } {
  return { workspaceId: caller.workspaceId, privateTo: { $in: [null, ...viewerSubjects(caller)] } };
}

export function statusFilter(status: LifecycleStatus, month: Month): Document {
  if (status === 'archived') return { archived: true };
  return {
    archived: false,
    [status === 'paused' ? '$or' : '$nor']: [{ pausedByHand: true }, { stoppedIn: month }],
  };
}

export function ofVisibleAgents(
  agents: Pick<Collection, 'collectionName'>,
  caller: Caller,
  also: Document = {},
): Document[] {
  return [lookUpVisibleAgent(agents, caller, also), { $match: { seen: { $ne: [] } } }];
}

export function lookUpVisibleAgent(
  agents: Pick<Collection, 'collectionName'>,
  caller: Caller,
  also: Document = {},
): Document {
  const pipeline = [{ $match: { ...visibleTo(caller), ...also } }, { $project: { _id: 1 } }];
  return {
    $lookup: { from: agents.collectionName, localField: 'agent', foreignField: '_id', pipeline, as: 'seen' },
  };
}
