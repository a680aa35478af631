const DAY_MS = 86_400_000;

export interface MonthForecast {
  start: number;
  end: number;
  /** The spend by the month's end, at the average rate so far. */
  totalCents: number;
  /** When that rate reaches the cap, if it does so later in this month. */
  capReachedAt: number | undefined;
}

/** For the UTC month of `now`. The first hours count as a whole day, or one early run would forecast a fortune. */
export function forecastOf(spentCents: number, capCents: number, now: number): MonthForecast {
  const today = new Date(now);
  const [year, month] = [today.getUTCFullYear(), today.getUTCMonth()];
  const [start, end] = [Date.UTC(year, month), Date.UTC(year, month + 1)];
  const rate = spentCents / Math.max(now - start, DAY_MS);
  const reachedAt = now + (capCents - spentCents) / rate;
  return {
    start,
    end,
    totalCents: spentCents + rate * (end - now),
    capReachedAt: spentCents < capCents && reachedAt < end ? reachedAt : undefined,
  };
}
