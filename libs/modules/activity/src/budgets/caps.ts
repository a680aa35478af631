import type { BudgetCaps } from '@muster/agents';
import { dayOf, monthOf, Refused } from '@muster/domain';
import { omit } from '@muster/json';
import type { Activity } from '../activity';
import { sumOfCents, toCents, toMicroCents, type MicroCents } from '../money';
import { runKey, spentByPool, type Pool } from '../pools/pool';
import type { PoolRef } from '../pools/pool.events';
import type { RunRef } from '../runs/run';
import { spentIn } from '../runs/spending';
import { CONTINUE } from '../stopping/directive';
import type { BudgetTerms } from './budget.events';

export interface Cap {
  /** A UTC month, a UTC day, or a run together with its children. */
  period: 'month' | 'day' | 'run';
  /** `pool`: a policy whose agents share the cap. */
  setBy: 'agent' | 'policy' | 'pool';
  capCents: number;
  /** For a cap on a run: the caller's run, or one of its ancestors. */
  run?: RunRef;
}

/** The caps that a hold must fit under, grouped by the stream that decides on them. */
export interface CapPlan {
  terms: BudgetTerms;
  /** Those on the agent's own spend. */
  own: Cap[];
  /** A policy is here even with no shared caps, so that it knows the open holds if it gets some. */
  pools: { pool: PoolRef; caps: Cap[] }[];
}

export interface CapUsage {
  cap: Cap;
  spent: MicroCents;
  held: MicroCents;
}

export interface CapStatus extends Omit<Cap, 'run'> {
  spentCents: number;
  heldCents: number;
  /** What a new hold can have now. */
  leftCents: number;
}

/** `lineage` is the run and then its ancestors, each with the terms of its agent. It is empty if there is no run. */
export function planCaps(terms: BudgetTerms, lineage: { run: RunRef; terms: BudgetTerms }[]): CapPlan {
  const calendar = capsIn(terms).filter(({ period }) => period !== 'run');
  const onRuns = lineage.flatMap(({ run, terms: its }) =>
    capsIn(its).flatMap((cap) => (cap.period === 'run' ? { ...cap, run } : [])),
  );
  const pools = [
    ...(onRuns.length > 0 ? [{ pool: { lineage: lineage.map(({ run }) => run) }, caps: onRuns }] : []),
    ...(terms.policy
      ? [{ pool: { policyId: terms.policy.id }, caps: calendar.filter(({ setBy }) => setBy === 'pool') }]
      : []),
  ];
  return {
    terms,
    own: calendar.filter(({ setBy }) => setBy !== 'pool'),
    pools,
  };
}

/** The caps on runs, as a new run finds them. */
export function unusedRunCaps(terms: BudgetTerms): CapUsage[] {
  return capsIn(terms).flatMap((cap) => (cap.period === 'run' ? { cap, spent: 0n, held: 0n } : []));
}

export function isOpenAt({ expiresAt }: { expiresAt: string }, now: Date): boolean {
  return Date.parse(expiresAt) > now.getTime();
}

export function heldAt(holds: { cents: number; expiresAt: string }[], now: Date): MicroCents {
  return sumOfCents(holds.filter((hold) => isOpenAt(hold, now)).map(({ cents }) => cents));
}

/** An open hold counts against the present day and month, whenever it was granted. */
export function ownUsage(activity: Activity, cap: Cap, now: Date): CapUsage {
  return { cap, spent: spentIn(activity.spent, sumKeyOf(cap, now)), held: heldAt(activity.holds, now) };
}

export function poolUsage(pool: Pool, cap: Cap, now: Date): CapUsage {
  const key = sumKeyOf(cap, now);
  const under = pool.reservations.filter(
    ({ pool: its }) => !('lineage' in its) || its.lineage.some((run) => runKey(run) === key),
  );
  return { cap, spent: spentByPool(pool, key), held: sumOfCents(under.map(({ cents }) => cents)) };
}

export function unspent({ cap, spent }: CapUsage): MicroCents {
  return toMicroCents(cap.capCents) - spent;
}

export function statusOf(usage: CapUsage): CapStatus {
  return Object.assign(omit(usage.cap, ['run']), {
    spentCents: toCents(usage.spent),
    heldCents: toCents(usage.held),
    leftCents: Math.max(0, toCents(unspent(usage) - usage.held)),
  });
}

/** Says that the money is gone in preference to saying that it is held, since waiting would then be useless. */
export function assertFits(usages: CapUsage[], cents: number): void {
  const wanted = toMicroCents(cents);
  const exceeded = usages.find((usage) => unspent(usage) < wanted || unspent(usage) <= 0n);
  if (exceeded) {
    const message = `${describeCap(exceeded.cap)} has ${Math.max(0, toCents(unspent(exceeded)))} cents unspent, and this call needs up to ${cents}.`;
    throw new Refused('over_budget', 'budget_exceeded', message, [], {
      ...statusOf(exceeded),
      directive: { action: 'stop', reason: 'budget' },
    });
  }
  const taken = usages.find((usage) => unspent(usage) - usage.held < wanted);
  if (taken) {
    const message = `${describeCap(taken.cap)} has room for this call only once other calls are settled.`;
    throw new Refused('rate_limited', 'budget_held', message, [], { ...statusOf(taken), directive: CONTINUE });
  }
}

function describeCap({ period, setBy, capCents }: Cap): string {
  return period === 'run'
    ? `The cap of ${capCents} cents on this run, or on one above it,`
    : `The ${setBy}'s cap of ${capCents} cents a ${period}`;
}

/** A policy without a hard stop only warns, so it has no caps here. */
function capsIn({ own, policy }: BudgetTerms): Cap[] {
  const capsOf = (caps: BudgetCaps, setBy: Cap['setBy']): Cap[] => [
    { period: 'month', setBy, capCents: caps.monthlyBudgetCents },
    { period: 'day', setBy, capCents: caps.dailyBudgetCents },
    { period: 'run', setBy: setBy === 'pool' ? 'policy' : setBy, capCents: caps.runBudgetCents },
  ];
  const ofPolicy = policy?.hardStopEnabled ? capsOf(policy, policy.scope === 'pooled' ? 'pool' : 'policy') : [];
  return [...capsOf(own, 'agent'), ...ofPolicy].filter(({ capCents }) => capCents > 0);
}

function sumKeyOf({ period, run }: Cap, now: Date): string {
  if (run) return runKey(run);
  return period === 'month' ? monthOf(now) : dayOf(now.toISOString());
}
