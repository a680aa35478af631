import type { Schemas } from '@muster/client';
import { progressBar } from '../output/progress';

type Rebuild = NonNullable<Schemas['ProjectionStatus']['rebuild']>;

/** A projector that is running has begun by then. */
const NOT_BEGUN_MS = 10_000;

/** Words for a rebuild's progress. The time left comes from the pace since `first`, which was seen `elapsedMs` ago. */
export function describeRebuild(first: Pick<Rebuild, 'percent'>, now: Rebuild, elapsedMs: number): string {
  const events = `${now.events.toLocaleString('en')} events`;
  if (now.isIndexing) return `${progressBar(1)} ${events}, indexing`;
  if (now.events === 0 && elapsedMs >= NOT_BEGUN_MS) return `${progressBar(0)} waiting for a projector process`;
  const gained = now.percent - first.percent;
  const left = gained > 0 ? `, about ${duration((elapsedMs * (100 - now.percent)) / gained)} left` : '';
  return `${progressBar(now.percent / 100)} ${events}${left}`;
}

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
