import { fromPosition, isEnvelope, type LogTail } from '@muster/event-log';
import type { Generation, ProgressDoc } from './progress';

export interface ProjectionStatus {
  name: string;
  version: number;
  kind: 'projection' | 'reactor';
  /** `building` until it holds everything that the log had when this process started. */
  state: 'building' | 'live' | 'failed';
  /** The age of the oldest event that it has yet to handle. */
  lagMs: number;
  /** How many events of the log it has passed. */
  events: number;
  /** How far through the log it is, by position. */
  percent: number;
  rebuild: { events: number; percent: number } | null;
  failure: string | null;
}

export async function measure(
  tail: LogTail,
  doc: ProgressDoc | null,
  live: Generation | undefined,
  now: Date,
): Promise<Pick<ProjectionStatus, 'lagMs' | 'events' | 'percent' | 'rebuild' | 'failure'>> {
  const waiting = await tail.after(live?.checkpoint?.position, 2);
  const oldest = waiting.map(({ metadata }) => metadata).find(isEnvelope);
  return {
    lagMs: oldest ? Math.max(0, now.getTime() - Date.parse(oldest.time)) : 0,
    ...extent(tail, live),
    rebuild: doc?.next ? extent(tail, doc.next) : null,
    failure: doc?.failure ?? null,
  };
}

function extent(tail: LogTail, generation: Generation | undefined): { events: number; percent: number } {
  if (!generation?.checkpoint) return { events: 0, percent: 0 };
  const done = Number(fromPosition(generation.checkpoint.position).commit);
  const all = Number(fromPosition(tail.head.position).commit);
  return { events: generation.events, percent: done >= all ? 100 : Math.floor((100 * done) / all) };
}
