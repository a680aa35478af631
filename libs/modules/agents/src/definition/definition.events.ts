import { asStored, defineEvent, isEventOf, onlyOptionalFieldsAdded, type EventOf } from '@muster/domain';
import { keysOf, omit } from '@muster/json';
import type { AgentEvent } from '../agent';
import { NO_CAPS } from './budget-caps';
import { touchesBudget, type Definition } from './definition';

export interface VersionOf {
  agentId: string;
  version: number;
}

export interface AgentCreated {
  version: number;
  cause: 'create' | 'import';
  message: string | null;
  definition: Definition;
  clonedFrom: VersionOf | null;
  /** Set if the original was private. Only its creator is then shown `clonedFrom`. */
  hasPrivateOrigin?: boolean;
}

export interface ProfileEdited {
  version: number;
  cause: 'edit' | 'self-edit' | 'import';
  message: string | null;
  /** Each changed field, with its whole new value. */
  changes: Partial<Definition>;
  /** The self-edit that this applies. */
  proposalId: string | null;
}

export interface AgentReverted {
  version: number;
  message: string | null;
  /** Each changed field, with its whole new value. */
  changes: Partial<Definition>;
  revertedTo: number;
}

export const versionEvents = {
  AgentCreated: defineEvent<AgentCreated>({
    audit: {
      summary: ({ definition, clonedFrom }) =>
        `Created ${definition.name}${clonedFrom ? ` as a clone of ${clonedFrom.agentId} at version ${clonedFrom.version}` : ''}`,
      effect: ({ definition }) => ({ sets: { ...definition, pausedByHand: false, archived: false } }),
    },
    feed: {
      description: 'An agent was created, cloned or imported. Carries its whole definition.',
      payload: (data, { isActor }) =>
        data.hasPrivateOrigin && !isActor ? { ...omit(data, ['hasPrivateOrigin']), clonedFrom: null } : data,
    },
    upcasts: [addDefinitionFields(NO_CAPS), addDefinitionFields({ companionFiles: [] })],
  }),
  ProfileEdited: defineEvent<ProfileEdited>({
    audit: {
      summary: ({ changes, version }) => `Changed ${keysOf(changes).join(', ')} (version ${version})`,
      effect: ({ changes }) => ({ sets: changes }),
    },
    feed: {
      description: 'An edit made a version. Carries the whole new value of each changed field.',
      payload: asStored,
    },
    upcasts: [onlyOptionalFieldsAdded, onlyOptionalFieldsAdded],
  }),
  AgentReverted: defineEvent<AgentReverted>({
    audit: {
      summary: ({ revertedTo, version }) => `Reverted to version ${revertedTo} (version ${version})`,
      effect: ({ changes }) => ({ sets: changes }),
    },
    feed: {
      description: 'A revert made a version. Carries the whole new value of each changed field.',
      payload: asStored,
    },
    upcasts: [onlyOptionalFieldsAdded, onlyOptionalFieldsAdded],
  }),
};

function addDefinitionFields(defaults: Partial<Definition>): (data: { definition: object }) => object {
  return (data) => ({ ...data, definition: { ...defaults, ...data.definition } });
}

/** An event that makes a new version of the agent. */
export type VersionEvent = EventOf<typeof versionEvents>;

export function isVersionEvent<E extends { type: string }>(event: E): event is E & VersionEvent {
  return isEventOf(versionEvents, event);
}

export function fieldsSetBy(event: VersionEvent): Partial<Definition> {
  return event.type === 'AgentCreated' ? event.data.definition : event.data.changes;
}

/** Creating an agent counts only if it has a policy, whose pool may already be spent. */
export function changesBudget(event: AgentEvent): boolean {
  if (event.type === 'AgentCreated') return event.data.definition.budgetPolicyId !== null;
  return isVersionEvent(event) && touchesBudget(event.data.changes);
}
