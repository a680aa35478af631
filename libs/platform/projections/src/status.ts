import { parsePosition, isEnvelope, type LogSubscription } from '@muster/event-store';
import { awaitsIndexes, rebuildFailureOf, type Generation, type Progress } from './generation';

export interface ProjectionStatus {
  name: string;
  version: number;
  kind: 'projection' | 'reactor';
  /** How many processes can share its work. The figures are those of the slowest partition. */
  partitions: number;
  /**
   * `building` until it has handled every event that existed when this process started. `degraded` while an unreadable
   * event blocks one agent or workspace; the others are still served.
   */
  state: 'building' | 'live' | 'degraded' | 'failed';
  /** Names the set of collections that serves reads. A rebuild that finishes changes it, and one that is cancelled does not. */
  generation: string | null;
  /** The age of the oldest event that it has yet to handle. */
  lagMs: number;
  /** How many events it has read, including those that it ignores. */
  events: number;
  /** How far through the log it is, by position. */
  percent: number;
  /** A rebuild that has failed is tried again until it is cancelled. */
  rebuild: {
    events: number;
    percent: number;
    /** It has loaded the documents, and is building their indexes. */
    isIndexing: boolean;
    failure: string | null;
  } | null;
  /** Why it is failed or degraded. */
  failure: string | null;
}

export async function measureProgress(
  subscription: LogSubscription,
  stored: Progress | undefined,
  live: Generation | undefined,
  now: Date,
): Promise<Pick<ProjectionStatus, 'lagMs' | 'events' | 'percent' | 'rebuild' | 'failure'>> {
  // Two events, in case the first has no readable time.
  const unhandled = await subscription.readAfter(live?.checkpoint?.position, 2);
  const oldest = unhandled.map(({ metadata }) => metadata).find(isEnvelope);
  return {
    lagMs: oldest ? Math.max(0, now.getTime() - Date.parse(oldest.time)) : 0,
    ...progressThroughLog(subscription, live),
    rebuild: stored?.next
      ? {
          ...progressThroughLog(subscription, stored.next),
          isIndexing: awaitsIndexes(stored.next),
          failure: rebuildFailureOf(stored),
        }
      : null,
    failure: stored?.failure ?? live?.blocked?.[0]?.cause ?? null,
  };
}

function progressThroughLog(
  subscription: LogSubscription,
  generation: Generation | undefined,
): { events: number; percent: number } {
  if (!generation?.checkpoint) return { events: 0, percent: 0 };
  const checkpointOffset = Number(parsePosition(generation.checkpoint.position).commit);
  const headOffset = Number(parsePosition(subscription.head.position).commit);
  return {
    events: generation.events,
    percent: checkpointOffset >= headOffset ? 100 : Math.floor((100 * checkpointOffset) / headOffset),
  };
}
