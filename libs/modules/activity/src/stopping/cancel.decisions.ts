import { maskCredentials } from '@muster/credentials';
import { Refused, type Actor, type Decision, type StateSlice } from '@muster/domain';
import type { Activity, ActivityEvent } from '../activity';
import { tallyCanary } from '../canaries/canary.decisions';
import { isFinished, type Run } from '../runs/run';
import { logRun } from '../runs/run.decisions';
import { cancelEvents } from './cancel.events';

export const cancelSlice: StateSlice<object, typeof cancelEvents> = {
  events: cancelEvents,
  initial: {},
  snapshotVersion: 0,
  evolve: () => ({}),
};

/** A run that only the watchdog ended can be cancelled, since its runner may come back. */
export function cancelRun(
  activity: Activity,
  known: Run | undefined,
  { by, reason: given }: { by: Actor; reason: string | null },
  now: Date,
): Decision<ActivityEvent, Run> {
  if (!known) throw Refused.notFound('run');
  if (isFinished(known) && !known.endedByWatchdog) return { events: [], result: known };
  const [at, reason] = [now.toISOString(), given && maskCredentials(given)];
  const run: Run = {
    ...known,
    status: 'completed',
    liveness: null,
    error: null,
    finishedAt: at,
    endedByWatchdog: false,
    cancelled: { by, at, reason },
  };
  return {
    events: [
      { type: 'RunCancelled', data: { runId: run.id, reason } },
      ...logRun(run, now),
      ...tallyCanary(activity, known, run),
    ],
    result: run,
  };
}
