const LOCALE = navigator.language;

// A cost has up to six decimals of a cent.
const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 8 });
const PERCENT = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'short' });
const DATE_AND_TIME = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'medium' });
const DATE = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium' });

export const DAY_MS = 86_400_000;

/** Never rounds, so that rows add up to their total and an amount below a cap looks below it. */
export function money(cents: number): string {
  return DOLLARS.format(Number((cents / 100).toPrecision(15)));
}

/** For an average or a forecast, whose last digits mean nothing. */
export function roughMoney(cents: number): string {
  return `about ${money(cents >= 100 ? Math.round(cents) : Number(cents.toPrecision(2)))}`;
}

export function cap(cents: number): string {
  return cents > 0 ? money(cents) : 'Unlimited';
}

export function percent(share: number): string {
  return PERCENT.format(share);
}

/** Adds millionths as whole numbers, so that no error builds up in a sum of costs. */
export function sum(values: number[]): number {
  const whole = values.reduce((total, value) => total + Math.trunc(value), 0);
  return whole + values.reduce((total, value) => total + Math.round((value % 1) * 1e6), 0) / 1e6;
}

export function compact(value: number): string {
  return COMPACT.format(value);
}

export function count(value: number, noun: string): string {
  return `${value.toLocaleString('en')} ${noun}${value === 1 ? '' : 's'}`;
}

export function dateAndTime(time: string | number): string {
  return DATE_AND_TIME.format(new Date(time));
}

export function ago(time: string, now: number): string {
  const minutes = Math.trunc((Date.parse(time) - now) / 60_000);
  const distance = Math.abs(minutes);
  if (distance < 1) return 'just now';
  if (distance < 60) return RELATIVE.format(minutes, 'minute');
  if (distance < 24 * 60) return RELATIVE.format(Math.trunc(minutes / 60), 'hour');
  return DATE.format(new Date(time));
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Whether the texts hold every word of the search, in any order. */
export function matches(search: string, ...texts: string[]): boolean {
  const fold = (text: string): string => text.normalize('NFC').toLowerCase();
  const all = fold(texts.join('\n'));
  return fold(search)
    .split(/\s+/)
    .every((word) => all.includes(word));
}
