import pRetry from 'p-retry';
import { MusterError } from '../errors';
import { newIdempotencyKey } from '../request-headers';
import { isTransient } from '../retry';
import type { Transport } from '../transport';
import type { Schemas } from '../types';
import type { CallUsage } from './model-apis';
import type { BudgetedFetchOptions } from './options';
import type { WorstCase } from './worst-case';

const MAX_PAUSE_MS = 1_000;

/** How long a settlement is tried again while Muster is down. */
const SETTLE_WITHIN_MS = 10 * 60_000;

/** The hold of one model call. */
export interface CallHold {
  maxOutputTokens: number;
  /** It never throws, and waits only for the first try, so that an outage of Muster cannot lose the model's answer. */
  settle(used: CallUsage, status: 'completed' | 'error'): Promise<void>;
  /** Resolves after the settlement's last try. */
  settled: Promise<void>;
}

export const NOTHING_USED = { costCents: 0 };

/** Waits while only other calls' holds are in the way. An abort does not cut off a request, whose hold would be lost. */
export async function takeHold(
  transport: Transport,
  options: BudgetedFetchOptions,
  worstCase: WorstCase,
  signal: AbortSignal | undefined,
): Promise<CallHold> {
  const { id, tags, version, ttlSeconds, runId = newIdempotencyKey() } = options;
  const input = { id, runId, body: { ...worstCase, tags, version, ttlSeconds, callId: newIdempotencyKey() } };
  const granted = await repeatWhile(
    (error) => isWaitingForHolds(error) && !signal?.aborted,
    () => transport.send<Schemas['GrantedHold']>('createHold', input),
  );
  const hold = callHold(transport, options, granted.body);
  if (signal?.aborted) await hold.settle(NOTHING_USED, 'error');
  return hold;
}

function callHold(transport: Transport, options: BudgetedFetchOptions, hold: Schemas['GrantedHold']): CallHold {
  const { onSettlementError = console.error } = options;
  let finish: () => void;
  return {
    maxOutputTokens: hold.maxOutputTokens ?? 0,
    settled: new Promise((resolve) => (finish = resolve)),
    async settle(used, status) {
      const body = { ...used, status: options.runId === undefined ? status : undefined };
      const input = { id: hold.agentId, runId: hold.runId, holdId: hold.id, body };
      const send = (): Promise<unknown> => transport.send('settleHold', input, { retries: 0 });
      const deadline = Date.now() + SETTLE_WITHIN_MS;
      const mayYetSucceed = (error: unknown): boolean => isTransient(error) && Date.now() < deadline;
      const firstTry = send();
      void firstTry
        .catch((error: unknown) => (isTransient(error) ? repeatWhile(mayYetSucceed, send) : firstTry))
        .catch(onSettlementError)
        .finally(finish);
      await firstTry.catch(() => undefined);
    },
  };
}

function isWaitingForHolds(error: unknown): boolean {
  return error instanceof MusterError && (error.code === 'budget_held' || error.code === 'too_many_holds');
}

function repeatWhile<T>(isTemporary: (error: unknown) => boolean, attempt: () => Promise<T>): Promise<T> {
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 100,
    maxTimeout: MAX_PAUSE_MS,
    randomize: true,
    shouldRetry: ({ error }) => isTemporary(error),
  });
}
