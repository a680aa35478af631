import { Notifier } from './notifier';

/** Returns false if it was aborted. */
export async function sleep(ms: number, abort?: AbortSignal): Promise<boolean> {
  await new Notifier().wait(ms, abort);
  return !abort?.aborted;
}

/** Loops that sleep for this long wake together, and can then send their requests as one. */
export function untilNextTick(everyMs: number): number {
  const leftMs = everyMs - (performance.now() % everyMs);
  return leftMs < everyMs / 10 ? leftMs + everyMs : leftMs;
}

/** Fails with `reason()` when the work takes too long. The work itself is not stopped. */
export async function withTimeout<T>(timeoutMs: number, work: Promise<T>, reason: () => Error): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(reason()), timeoutMs);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
