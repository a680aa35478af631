import { defineEvent, INTERNAL, type Actor, type EventOf, type StreamDefinition } from '@muster/domain';
import type { Mask } from '@muster/event-store';
import type { Signed } from '../seals/seal.events';

/** A signed part of a redaction. One that masks many events has several parts, with the same `id`. */
export interface TextRedacted extends Signed {
  id: string;
  workspaceId: string;
  time: string;
  /** The subject of the admin who asked for it. */
  by: string;
  reason: string;
  masks: Mask[];
}

export interface Redaction extends Pick<TextRedacted, 'id' | 'time' | 'reason'> {
  by: Actor;
  /** How many events it masks. */
  events: number;
}

interface RedactionNotice extends Pick<TextRedacted, 'id' | 'reason'> {
  eventIds: string[];
}

const redactionEvents = {
  TextRedacted: defineEvent<TextRedacted, RedactionNotice>({
    audit: {
      summary: ({ masks, reason }) =>
        `Redacted a text in ${masks.length} event${masks.length === 1 ? '' : 's'}: ${reason}`,
      effect: null,
      withheld: ['masks'],
    },
    feed: {
      description: 'A text was masked in these events. Read them again, and replace the copies that you keep.',
      payload: ({ id, reason, masks }) => ({ id, reason, eventIds: masks.map(({ eventId }) => eventId) }),
    },
  }),
};

export type RedactionEvent = EventOf<typeof redactionEvents>;

export const redactionStream: StreamDefinition<Redaction[], RedactionEvent> = {
  category: 'redactions',
  events: redactionEvents,
  initial: [],
  evolve(redactions, { data: { id, time, reason, masks }, metadata }) {
    const events = (redactions.find((earlier) => earlier.id === id)?.events ?? 0) + masks.length;
    return [...redactions.filter((other) => other.id !== id), { id, time, by: metadata.actor, reason, events }];
  },
};

const listEvents = { RedactedWorkspaceListed: defineEvent<{ workspaceId: string }>(INTERNAL) };

export type RedactedWorkspaceEvent = EventOf<typeof listEvents>;

export const redactedWorkspacesStream: StreamDefinition<string[], RedactedWorkspaceEvent> = {
  category: 'redactedworkspaces',
  events: listEvents,
  initial: [],
  evolve: (workspaceIds, { data }) => [...workspaceIds, data.workspaceId],
};
