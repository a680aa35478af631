import type { BudgetStanding } from '@muster/agents';
import { monthOf, type Month } from '@muster/domain';
import type { Activity } from '../activity';
import { toCents, toMicroCents, type MicroCents } from '../money';
import { spentByPool, type Pool } from '../pools/pool';
import { spentIn } from '../runs/spending';
import type { BudgetTerms } from './budget.events';
import { heldAt, type CapStatus } from './caps';

export const WARNING_PERCENT = 80;

/** A monthly cap with the spend that counts against it. Only monthly caps raise warnings and stop an agent. */
export interface MonthlyCap {
  /** 0 is unlimited. */
  capCents: number;
  spent: MicroCents;
  warningPercent: number;
  hardStopEnabled: boolean;
  isPooled: boolean;
}

/** Where two monthly caps apply, `spentCents`, `heldCents` and `capCents` are those of the one with less left. */
export interface Budget extends BudgetStanding {
  /** What open holds have reserved. */
  heldCents: number;
  hardStopped: boolean;
  /** The agent's budget policy, if it has one. */
  policyId?: string;
  /** In a pool: all that this agent has spent itself. */
  ownSpentCents?: number;
  /** Every cap that a hold must fit under. A cap on runs shows as unused, except in an answer about one run. */
  caps: CapStatus[];
}

/** The policy's cap, and then the agent's own. A pool's is left out if `pooled` is not given. */
export function monthlyCapsOf(
  { own, policy }: BudgetTerms,
  spent: MicroCents,
  pooled: MicroCents | undefined,
): MonthlyCap[] {
  const ownCap = {
    capCents: own.monthlyBudgetCents,
    spent,
    warningPercent: WARNING_PERCENT,
    hardStopEnabled: true,
    isPooled: false,
  };
  const isPooled = policy?.scope === 'pooled';
  const underPolicy = isPooled ? pooled : spent;
  if (!policy || underPolicy === undefined) return [ownCap];
  const { monthlyBudgetCents: capCents, softThresholdPercent: warningPercent, hardStopEnabled } = policy;
  return [{ capCents, spent: underPolicy, warningPercent, hardStopEnabled, isPooled }, ownCap];
}

/** The cap that stops the agent first. One that only warns comes after those that stop. */
export function tightest(caps: MonthlyCap[]): MonthlyCap {
  const rank = ({ capCents, hardStopEnabled }: MonthlyCap): number => (capCents === 0 ? 2 : hardStopEnabled ? 0 : 1);
  const left = ({ capCents, spent }: MonthlyCap): number => (capCents === 0 ? 0 : capCents - toCents(spent));
  return caps.reduce((a, b) => ((rank(b) - rank(a) || left(b) - left(a)) < 0 ? b : a));
}

export function stopsAgent({ hardStopEnabled, spent, capCents }: MonthlyCap): boolean {
  return hardStopEnabled && hasReachedPercent(spent, capCents, 100);
}

export function hasReachedPercent(spent: MicroCents, capCents: number, percent: number): boolean {
  return capCents > 0 && spent * 100n >= toMicroCents(capCents) * BigInt(percent);
}

export function standingOf({ spent, capCents }: MonthlyCap, month: Month): BudgetStanding {
  return { month, spentCents: toCents(spent), capCents };
}

/** `pool` is that of the agent's policy, if the policy is pooled. */
export function budgetOf(activity: Activity, terms: BudgetTerms, now: Date, pool?: Pool): Omit<Budget, 'caps'> {
  const month = monthOf(now);
  const own = spentIn(activity.spent, month);
  const caps = monthlyCapsOf(terms, own, pool && spentByPool(pool, month));
  const shown = tightest(caps);
  return Object.assign(standingOf(shown, month), {
    heldCents: toCents(heldAt(pool && shown.isPooled ? pool.reservations : activity.holds, now)),
    hardStopped: caps.some(stopsAgent),
    ...(terms.policy && { policyId: terms.policy.id }),
    ...(pool && { ownSpentCents: toCents(own) }),
  });
}
