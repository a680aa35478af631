import type { CloudEvent } from '@muster/feed';
import type { StreamKind } from '@muster/kernel';
import type { Webhook } from './webhook';

const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 3_600_000;

export interface DeliveryResult {
  /** The endpoint answered with a 2xx status. */
  delivered: boolean;
  /** Null when no answer came. */
  status: number | null;
  error: string | null;
}

export interface DeliveryAttempt extends DeliveryResult {
  eventId: string;
  eventType: string;
  /** Counts from 1 for each event. */
  attempt: number;
}

/** How far one webhook has got. It is in the log, so it outlives the process and MongoDB. */
export interface DeliveryProgress {
  /** Every event up to here is done with. */
  cursor: string | null;
  /** Of the next event. */
  failures: number;
  retryAt: string | null;
  /** The webhook's own, when this was recorded. */
  round: number;
  revision: number;
}

export type DeliveryEvent =
  | { type: 'DeliveryAttempted'; data: DeliveryAttempt & { progress: DeliveryProgress } }
  | { type: 'DeliverySkippedAhead'; data: { progress: DeliveryProgress } };

export const deliveryStream: StreamKind<DeliveryProgress | null, DeliveryEvent> = {
  category: 'deliveries',
  events: { DeliveryAttempted: { summary: null }, DeliverySkippedAhead: { summary: null } },
  initial: null,
  evolve: (_, { data }) => data.progress,
  snapshot: { version: 1, restore: (json) => json as DeliveryProgress },
};

/** A replay starts afresh. Any other change ends the back-off, as it may well be the repair. */
export function progressOf(
  { after, round, revision }: Webhook,
  recorded: DeliveryProgress | null,
): DeliveryProgress {
  if (recorded?.round === round && recorded.revision === revision) return recorded;
  return {
    cursor: recorded?.round === round ? recorded.cursor : after,
    failures: 0,
    retryAt: null,
    round,
    revision,
  };
}

export function attempted(
  progress: DeliveryProgress,
  event: CloudEvent,
  result: DeliveryResult,
  now: Date,
): DeliveryEvent {
  const attempt = progress.failures + 1;
  const waitMs = Math.min(FIRST_RETRY_MS * 2 ** progress.failures, LONGEST_RETRY_MS);
  const next = result.delivered
    ? doneUpTo(progress, event.cursor)
    : { ...progress, failures: attempt, retryAt: new Date(now.getTime() + waitMs).toISOString() };
  return {
    type: 'DeliveryAttempted',
    data: { eventId: event.id, eventType: event.type, attempt, ...result, progress: next },
  };
}

export function skippedAhead(progress: DeliveryProgress, cursor: string): DeliveryEvent {
  return { type: 'DeliverySkippedAhead', data: { progress: { ...progress, cursor } } };
}

function doneUpTo(progress: DeliveryProgress, cursor: string): DeliveryProgress {
  return { ...progress, cursor, failures: 0, retryAt: null };
}
