/** A seal is stored soon after the last event that it covers, so only the state after recent events is needed. */
const KEPT = 65_536;

/** Remembers a value for each of the latest event counts. */
export class RecentValues<T> {
  private readonly values: { count: number; value: T }[] = [];

  set(count: number, value: T): void {
    this.values[count % KEPT] = { count, value };
  }

  get(count: number): T | undefined {
    const kept = Number.isSafeInteger(count) ? this.values[count % KEPT] : undefined;
    return kept?.count === count ? kept.value : undefined;
  }
}
