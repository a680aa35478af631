import type { Month, Stored, StreamKind } from '@muster/kernel';
import { Map as ImmutableMap, OrderedMap } from 'immutable';
import { ACTIVITY_EVENTS, type ActivityEvent, type BudgetTerms, type RunLogged } from './events';
import { plusCents, type MicroCents } from './money';
import { isFinished, type Run } from './run';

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
  /** The space of each unfinished run that has one, by the run's id, however old the run is. */
  openSpaces: ImmutableMap<string, string>;
  /** Micro-cents, in decimal. */
  spent: Record<Month, string>;
  /** The part of it that counted under a budget policy, by month and policy. */
  spentUnderPolicies: Record<string, string>;
  hasCompletedRun: boolean;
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
    openSpaces: ImmutableMap(),
    spent: {},
    spentUnderPolicies: {},
    hasCompletedRun: false,
    terms: { capCents: 0, agentVersion: 1 },
    warnedIn: null,
    stoppedIn: null,
    budgetMonth: '',
  },
  evolve,
  snapshot: {
    version: 3,
    restore(json) {
      const saved = json as Omit<Activity, 'recent' | 'openSpaces'> & {
        recent: Record<string, RecentRun>;
        openSpaces: Record<string, string>;
      };
      // JSON puts keys that look like numbers first, so the order is taken from the revisions.
      return {
        ...saved,
        recent: OrderedMap(Object.entries(saved.recent)).sortBy(({ revision }) => revision),
        openSpaces: ImmutableMap(Object.entries(saved.openSpaces)),
      };
    },
  },
};

export function spentIn({ spent }: Activity, month: Month): MicroCents {
  return BigInt(spent[month] ?? 0);
}

/** Micro-cents, in decimal. */
export function spentUnder({ spentUnderPolicies }: Activity, policyId: string, month: Month): string {
  return spentUnderPolicies[`${month}:${policyId}`] ?? '0';
}

function evolve(activity: Activity, event: Stored<ActivityEvent>): Activity {
  switch (event.type) {
    case 'RunLogged': {
      const { run } = event.data;
      const hasCompletedRun = activity.hasCompletedRun || run.status === 'completed';
      return {
        ...activity,
        ...remember(activity, { run, revision: event.revision }),
        ...spend(activity, event.data),
        openSpaces:
          run.spaceId === null || isFinished(run)
            ? activity.openSpaces.delete(run.id)
            : activity.openSpaces.set(run.id, run.spaceId),
        hasCompletedRun,
      };
    }
    case 'RunHeardFrom':
      return { ...activity, ...remember(activity, { run: event.data.run, revision: event.revision }) };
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

function spend(
  { spent, spentUnderPolicies }: Activity,
  { addedCostCents, month, budgetPolicyId }: RunLogged,
): Pick<Activity, 'spent' | 'spentUnderPolicies'> {
  const add = (sums: Record<string, string>, key: string): Record<string, string> => ({
    ...sums,
    [key]: plusCents(sums[key], addedCostCents),
  });
  return {
    spent: add(spent, month),
    spentUnderPolicies: budgetPolicyId
      ? add(spentUnderPolicies, `${month}:${budgetPolicyId}`)
      : spentUnderPolicies,
  };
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
