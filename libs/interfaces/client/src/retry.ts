import pRetry from 'p-retry';
import { MusterError, MusterUnreachable } from './errors';

const TRANSIENT_STATUSES = [429, 502, 503, 504];

const MAX_RETRY_AFTER_MS = 10_000;

export function isTransient(error: unknown): boolean {
  return (
    error instanceof MusterUnreachable || (error instanceof MusterError && TRANSIENT_STATUSES.includes(error.status))
  );
}

/** A request that is not safe to repeat, such as an approval, is retried only if it certainly did nothing. */
export function withRetries<T>(
  attempt: () => Promise<T>,
  { retries, isSafe, signal }: { retries: number; isSafe: boolean; signal?: AbortSignal },
): Promise<T> {
  return pRetry(attempt, {
    retries,
    signal,
    minTimeout: 200,
    maxTimeout: 5_000,
    randomize: true,
    async shouldRetry({ error }) {
      const answer = error instanceof MusterError ? error : undefined;
      if (!(isSafe ? isTransient(error) : answer?.status === 429)) return false;
      await pause(Math.min(answer?.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS), signal);
      return true;
    },
  });
}

/** Ends early on abort. A browser has no `timers/promises`. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', end);
  });
}
