/** A UTC calendar month, as `2027-01`. Months compare as plain strings. */
export type Month = string;

export function monthOf(time: Date): Month {
  return time.toISOString().slice(0, 7);
}
