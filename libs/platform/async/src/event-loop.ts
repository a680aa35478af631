import pMap from 'p-map';

const CONCURRENCY = 16;

/** How long work may block the event loop. */
const SLICE_MS = 10;

let slice: { startedAt: number; over: Promise<void> } | undefined;

/** Await this in a long loop. It yields only if the event loop has been blocked for `SLICE_MS`. */
export function yieldIfBusy(): Promise<void> | undefined {
  if (slice) return performance.now() - slice.startedAt < SLICE_MS ? undefined : slice.over;
  const over = new Promise<void>((resolve) =>
    setImmediate(() => {
      slice = undefined;
      resolve();
    }),
  );
  slice = { startedAt: performance.now(), over };
  return undefined;
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let next = 0; next < items.length; next += size) yield items.slice(next, next + size);
}

/** Maps in order, with a limited number of calls in flight, and without blocking the event loop. */
export function mapConcurrently<T, U>(items: readonly T[], map: (item: T) => U | Promise<U>): Promise<U[]> {
  const mapAndYield = async (item: T): Promise<U> => {
    await yieldIfBusy();
    return map(item);
  };
  return pMap(items, mapAndYield, { concurrency: CONCURRENCY });
}

/** Runs a long computation that is written as a generator, and lets other requests run at each `yield`. */
export async function runInSteps<T>(work: Generator<void, T>): Promise<T> {
  for (;;) {
    await new Promise((resolve) => setImmediate(resolve));
    const step = work.next();
    if (step.done) return step.value;
  }
}
