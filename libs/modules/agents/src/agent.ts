import {
  evolveSlices,
  jsonSnapshot,
  mergeSlices,
  type AgentKey,
  type StoredEvent,
  type StreamDefinition,
} from '@muster/domain';
import type { VersionEvent } from './definition/definition.events';
import { createdState, definitionSlice, type DefinitionState } from './definition/definition.state';
import { labelSlice, type LabelState } from './labels/label.decisions';
import type { LabelEvent } from './labels/label.events';
import { releaseRequestSlice, type ReleaseRequestState } from './labels/release-request.decisions';
import type { ReleaseRequestEvent } from './labels/release-request.events';
import { lifecycleSlice, type LifecycleState } from './lifecycle/lifecycle.decisions';
import type { LifecycleEvent } from './lifecycle/lifecycle.events';
import { mailSlice, type MailState } from './mail/mail.decisions';
import type { MailPasswordEvent } from './mail/mail.events';
import type { OriginEvent } from './origin/origin.events';
import { originSlice, type OriginState } from './origin/origin.state';
import { orphanSlice, type OrphanState } from './orphans/orphan.decisions';
import type { OrphanEvent } from './orphans/orphan.events';
import { selfEditSlice, type SelfEditState } from './self-edits/self-edit.decisions';
import type { SelfEditEvent } from './self-edits/self-edit.events';

/** An agent's state: the fold of its stream. Each feature folder declares its own part. */
export interface Agent
  extends
    DefinitionState,
    LifecycleState,
    OrphanState,
    SelfEditState,
    LabelState,
    ReleaseRequestState,
    MailState,
    OriginState {}

export type AgentEvent =
  | VersionEvent
  | LifecycleEvent
  | OrphanEvent
  | SelfEditEvent
  | LabelEvent
  | ReleaseRequestEvent
  | MailPasswordEvent
  | OriginEvent;

const SLICES = [
  definitionSlice,
  lifecycleSlice,
  orphanSlice,
  selfEditSlice,
  labelSlice,
  releaseRequestSlice,
  mailSlice,
  originSlice,
];

/** The state of every slice before any of its events. */
export const INITIAL_SLICES = mergeSlices(SLICES, 'initial');

export const agentStream: StreamDefinition<Agent | undefined, AgentEvent> = {
  category: 'agent',
  events: mergeSlices(SLICES, 'events'),
  initial: undefined,
  evolve: evolveAgent,
  snapshot: jsonSnapshot<Agent>(SLICES.reduce((sum, slice) => sum + slice.snapshotVersion, 0)),
};

export function agentStreamKey({ workspaceId, id }: Pick<Agent, 'workspaceId' | 'id'>): AgentKey {
  return { workspaceId, agentId: id };
}

export function evolveAgent(agent: Agent | undefined, event: StoredEvent<AgentEvent>): Agent {
  if (event.type === 'AgentCreated') return { ...INITIAL_SLICES, ...createdState(event) };
  if (!agent) throw new Error(`${event.stream} has ${event.type} before AgentCreated.`);
  return evolveSlices(SLICES, agent, event);
}
