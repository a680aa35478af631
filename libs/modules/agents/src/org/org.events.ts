import { defineEvent, INTERNAL, onlyOptionalFieldsAdded, type EventOf, type NoData } from '@muster/domain';

/** The part of an agent that other agents' rules depend on. */
export interface OrgNode {
  name: string;
  reportsTo: string | null;
  privateTo: string | null;
  budgetPolicyId: string | null;
  runtimeProfileId: string | null;
  /** An import finds a file's agent by these. `path` is the `agentMdPath`. */
  path: string;
  imported: boolean;
  origin?: { source: string | null; path: string };
}

export interface NodeChange {
  agentId: string;
  /** The agent's node, under the key by which it is stored. Null if the agent is being deleted. */
  seat: OrgNode | null;
}

/** The fields of a node that refer to a catalogue entry, which cannot be deleted while they do. */
export const REFERENCES = { budgetPolicyId: 'budget policy', runtimeProfileId: 'runtime profile' } as const;

export interface Resource {
  field: keyof typeof REFERENCES;
  id: string;
}

export interface ResourceChange extends Resource {
  exists: boolean;
}

export type OrgChange = NodeChange | ResourceChange;

export interface IntendedAppend {
  stream: string;
  expectedRevision: number;
  events: { id: string; type: string; data: unknown; metadata: unknown }[];
}

/**
 * A change applies to the org as soon as it is intended, and is undone if the intent turns out to be void.
 * If another intent follows with no `OrgChangeVoided` in between, the first one was completed.
 */
export const orgEvents = {
  OrgChangeIntended: defineEvent<{ change: OrgChange; append: IntendedAppend }>({
    ...INTERNAL,
    upcasts: [onlyOptionalFieldsAdded],
  }),
  OrgChangeVoided: defineEvent<NoData>(INTERNAL),
};

export type OrgEvent = EventOf<typeof orgEvents>;
