import type { Month } from '@muster/kernel';
import type { RunLogged } from './events';
import { plusCents } from './money';
import type { Run } from './run';

/** All that presence needs to know of an agent's runs. */
export interface Tally {
  runCount: number;
  runningCount: number;
  queuedCount: number;
  latestRun: Pick<Run, 'id' | 'status' | 'liveness' | 'startedAt'> | null;
  lastActivityAt: string | null;
  /** Micro-cents, in decimal. */
  spent: Record<Month, string>;
}

export const NO_RUNS: Tally = {
  runCount: 0,
  runningCount: 0,
  queuedCount: 0,
  latestRun: null,
  lastActivityAt: null,
  spent: {},
};

/** `before` is the same run as it was last logged. */
export function tallyRun(
  tally: Tally,
  before: Pick<Run, 'status' | 'startedAt'> | undefined,
  { run, addedCostCents, month }: RunLogged,
): Tally {
  const change = (status: Run['status']): number =>
    Number(run.status === status) - Number(before?.status === status);
  const { id, status, liveness, startedAt } = run;
  const latest = tally.latestRun;
  // Of two runs that started in the same millisecond, the one that was reported started later is the latest.
  const isLatest =
    latest?.id === id || (startedAt !== null && !before?.startedAt && startedAt >= (latest?.startedAt ?? ''));
  return {
    runCount: tally.runCount + (before ? 0 : 1),
    runningCount: tally.runningCount + change('running'),
    queuedCount: tally.queuedCount + change('pending'),
    latestRun: isLatest ? { id, status, liveness, startedAt } : latest,
    lastActivityAt: lastActivity(tally, run),
    spent: { ...tally.spent, [month]: plusCents(tally.spent[month], addedCostCents) },
  };
}

export function lastActivity({ lastActivityAt }: Tally, { lastSeenAt }: Run): string {
  return lastActivityAt !== null && lastActivityAt > lastSeenAt ? lastActivityAt : lastSeenAt;
}
