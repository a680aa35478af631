import {
  asStored,
  defineEvent,
  INTERNAL,
  jsonSnapshot,
  onlyOptionalFieldsAdded,
  type EventOf,
  type StreamDefinition,
} from '@muster/domain';

/** The last event of a stream. Its hash covers all earlier ones. */
export interface StreamHead {
  stream: string;
  revision: number;
  hash: string;
}

export interface Signed {
  keyId: string;
  /** PEM. Anyone can sign with a key of their own, so compare it with one that you got separately. */
  publicKey: string;
  /** Ed25519, in base64, over the canonical JSON (RFC 8785) of the whole object without this member. */
  signature: string;
}

export interface SealSummary extends Signed {
  id: string;
  workspaceId: string;
  time: string;
  /** Where in the log it was made. No check uses this, so a seal survives a move between stores. */
  position: string;
  /** It covers this many events, from the workspace's first. */
  events: number;
  /** The root of the Merkle tree (RFC 9162) whose leaves are those events' hashes. A seal of 0.1.0 has none. */
  root?: string;
  /** Only in a seal of 0.1.0: SHA-256 over those events' hashes, in the order of the log. */
  orderHash?: string;
}

export interface Seal extends SealSummary {
  /** Only in a seal of 0.1.0. */
  heads?: StreamHead[];
}

const sealEvents = {
  SealIssued: defineEvent<SealSummary>({
    audit: { summary: ({ events, keyId }) => `Sealed ${events} events with the key ${keyId}`, effect: null },
    feed: {
      description: 'The history was sealed. Keep the data as it is, to verify against later.',
      payload: asStored,
    },
    upcasts: [onlyOptionalFieldsAdded],
  }),
};

export type SealEvent = EventOf<typeof sealEvents>;

/** A workspace's seals. The state is the newest one. */
export const sealStream: StreamDefinition<SealSummary | null, SealEvent> = {
  category: 'seals',
  events: sealEvents,
  initial: null,
  evolve: (_, { data }) => data,
  snapshot: jsonSnapshot<SealSummary | null>(1),
};

const sealHeadEvents = { SealHeadsListed: defineEvent<{ heads: StreamHead[] }>(INTERNAL) };

/** The stream heads of a seal of 0.1.0. Nothing appends to it now. */
export const sealHeadsStream: StreamDefinition<StreamHead[], EventOf<typeof sealHeadEvents>> = {
  category: 'sealheads',
  events: sealHeadEvents,
  initial: [],
  evolve: (heads, { data }) => [...heads, ...data.heads],
};
