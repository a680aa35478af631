import type { Schemas } from '@muster/client';
import { styled, type Span, type Style } from './terminal';

const STYLE_OF_STATE: Partial<Record<string, Style>> = {
  approved: 'green',
  created: 'green',
  live: 'green',
  running: 'green',
  written: 'green',
  updated: 'cyan',
  blocked: 'yellow',
  building: 'yellow',
  paused: 'yellow',
  pending: 'yellow',
  removed: 'yellow',
  missing: 'yellow',
  conflict: 'red',
  failed: 'red',
  rejected: 'red',
  stale: 'red',
  archived: 'dim',
  deleted: 'dim',
  neverRun: 'dim',
  unchanged: 'dim',
};

export function state(name: string, text = name): Span {
  return styled(STYLE_OF_STATE[name], text);
}

export function lifecycle({
  lifecycleStatus,
  pausedBy,
}: Pick<Schemas['Presence'], 'lifecycleStatus' | 'pausedBy'>): Span {
  return state(lifecycleStatus, lifecycleStatus === 'paused' ? `paused by ${pausedBy.join(' and ')}` : undefined);
}

/** In UTC, to the second, and in a form that `--as-of` takes. */
export function time(iso: string | null): string {
  return iso === null ? '-' : iso.replace(/\.\d+Z$/, 'Z');
}

export function cents(amount: number): string {
  return `${amount.toLocaleString('en-US', { maximumFractionDigits: 6 })}¢`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Such as "3 created, 1 failed". */
export function tally(items: { outcome: string }[]): string {
  const counts = new Map<string, number>();
  for (const { outcome } of items) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return [...counts].map(([outcome, amount]) => `${amount} ${outcome}`).join(', ');
}
