import type { Day, Month } from '@muster/domain';
import { keysOf, pick } from '@muster/json';
import { plusCents, type MicroCents } from '../money';

/** Spend by month and by day: micro-cents, as decimal strings. Only the latest days are kept. */
export interface Spending {
  months: Record<Month, string>;
  days: Record<Day, string>;
}

export const NO_SPENDING: Spending = { months: {}, days: {} };

/** More than one, because the clocks of two processes can differ around midnight. */
const KEPT_PERIODS = 3;

export function withSpend({ months, days }: Spending, month: Month, day: Day, cents: number): Spending {
  return {
    months: { ...months, [month]: plusCents(months[month], cents) },
    days: latest({ ...days, [day]: plusCents(days[day], cents) }),
  };
}

export function spentIn({ months, days }: Spending, period: string): MicroCents {
  return BigInt(months[period] ?? days[period] ?? 0);
}

/** The spend of the latest months and days, in one record. */
export function latestSpend({ months, days }: Spending): Record<string, string> {
  return Object.assign({}, latest(months), days);
}

function latest(sums: Record<string, string>): Record<string, string> {
  const periods = keysOf(sums);
  return periods.length > KEPT_PERIODS ? pick(sums, periods.sort().slice(-KEPT_PERIODS)) : sums;
}
