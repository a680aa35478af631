import type { Month, Stored, StreamKind } from '@muster/kernel';
import { OrderedMap } from 'immutable';
import { ACTIVITY_EVENTS, type ActivityEvent, type BudgetTerms } from './events';
import { toMicroCents, type MicroCents } from './money';
import type { Run } from './run';

/** The state stays this small however many runs there have been. Older ones are recalled when needed. */
export const RECENT_RUNS = 50;

interface RecentRun {
  run: Run;
  revision: number;
}

/** An agent's runs and spend. */
export interface Activity {
  /** By id, from the least recently reported on. */
  recent: OrderedMap<string, RecentRun>;
  /** A run that is not in `recent` has had no event after this revision. */
  forgottenUpTo: number;
  /** Micro-cents, in decimal. */
  spent: Record<Month, string>;
  terms: BudgetTerms;
  warnedIn: Month | null;
  /** The month of the stop that is on record and not lifted. */
  stoppedIn: Month | null;
  /** The latest month in which the budget has had an event. */
  budgetMonth: Month;
}

export const activityStream: StreamKind<Activity, ActivityEvent> = {
  category: 'activity',
  events: ACTIVITY_EVENTS,
  initial: {
    recent: OrderedMap(),
    forgottenUpTo: -1,
    spent: {},
    terms: { capCents: 0, agentVersion: 1 },
    warnedIn: null,
    stoppedIn: null,
    budgetMonth: '',
  },
  evolve,
  snapshot: {
    version: 1,
    restore(json) {
      const saved = json as Omit<Activity, 'recent'> & { recent: Record<string, RecentRun> };
      // JSON puts keys that look like numbers first, so the order is taken from the revisions.
      return {
        ...saved,
        recent: OrderedMap(Object.entries(saved.recent)).sortBy(({ revision }) => revision),
      };
    },
  },
};

export function spentIn({ spent }: Activity, month: Month): MicroCents {
  return BigInt(spent[month] ?? 0);
}

function evolve(activity: Activity, event: Stored<ActivityEvent>): Activity {
  switch (event.type) {
    case 'RunLogged': {
      const { run, addedCostCents, month } = event.data;
      const spent = {
        ...activity.spent,
        [month]: String(spentIn(activity, month) + toMicroCents(addedCostCents)),
      };
      return { ...activity, ...remember(activity, { run, revision: event.revision }), spent };
    }
    case 'BudgetTermsApplied':
      return { ...activity, terms: event.data };
    case 'BudgetWarningRaised':
      return { ...activity, warnedIn: event.data.month, budgetMonth: event.data.month };
    case 'BudgetHardStopped':
      return { ...activity, stoppedIn: event.data.month, budgetMonth: event.data.month };
    case 'BudgetStopLifted':
      return { ...activity, stoppedIn: null, budgetMonth: event.data.month };
  }
}

function remember(
  { recent, forgottenUpTo }: Activity,
  latest: RecentRun,
): Pick<Activity, 'recent' | 'forgottenUpTo'> {
  const grown = recent.delete(latest.run.id).set(latest.run.id, latest);
  const oldest = grown.size > RECENT_RUNS ? grown.first() : undefined;
  return oldest
    ? { recent: grown.delete(oldest.run.id), forgottenUpTo: oldest.revision }
    : { recent: grown, forgottenUpTo };
}
