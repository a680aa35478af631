import { foldCase, Refused, type StateSlice } from '@muster/domain';
import { keysOf, omit, ownValue, sameJson } from '@muster/json';
import type { Agent } from '../agent';
import { labelEvents, type LabelEvent, type LabelSet, type LabelSetting, type Release } from './label.events';

export const MAX_LABELS = 50;

export interface LabelEntry extends LabelSetting {
  /** The revision of the `LabelSet` that made it. A run refers to its release by this. */
  revision: number;
  /** The last two different releases that it had before, newest first. A rollback empties it. */
  earlier: Release[];
}

export interface LabelState {
  labels: Record<string, LabelEntry>;
}

export const labelSlice: StateSlice<LabelState, typeof labelEvents> = {
  events: labelEvents,
  initial: { labels: {} },
  snapshotVersion: 1,
  evolve({ labels }, { type, data, revision }) {
    const before = ownValue(labels, data.label);
    switch (type) {
      case 'LabelSet': {
        const earlier = before && data.cause !== 'rollback' ? releasesUpTo(before) : [];
        return { labels: { ...labels, [data.label]: { ...targetOf(data), revision, earlier } } };
      }
      case 'LabelRemoved':
        return { labels: omit(labels, [data.label]) };
      case 'CanaryWithdrawn':
        return before ? { labels: { ...labels, [data.label]: { ...before, canary: null } } } : {};
    }
  },
};

export function requireLabel({ labels }: Agent, label: string): LabelEntry {
  const entry = ownValue(labels, label);
  if (!entry) throw Refused.notFound('label');
  return entry;
}

export function targetOf({ version, pins, canary }: LabelSetting): LabelSetting {
  return { version, pins, canary };
}

export function assertHasVersion(agent: Agent, version: number, path: string): void {
  if (version < 1 || version > agent.version)
    throw Refused.field(path, `must be one of the agent's versions, 1 to ${agent.version}`, 'unknown_reference');
}

/** Points the label at `target`, or removes it if that is null. */
export function moveLabel(
  agent: Agent,
  label: string,
  target: LabelSetting | null,
  cause: LabelSet['cause'] = 'set',
): LabelEvent[] {
  if (!target) {
    requireLabel(agent, label);
    return [{ type: 'LabelRemoved', data: { label } }];
  }
  const existing = ownValue(agent.labels, label);
  if (!existing) assertMayAddLabel(agent, label);
  return existing && sameJson(targetOf(existing), target)
    ? []
    : [{ type: 'LabelSet', data: { label, ...target, cause } }];
}

/** What a rollback would restore. While there is a canary, that can be the same release without it. */
export function previousRelease(entry: LabelEntry): Release | undefined {
  return entry.earlier.find((release) => entry.canary !== null || !sameJson(release, releaseOf(entry)));
}

/** With `expected`, it refuses to restore any other version. */
export function rollBackLabel(agent: Agent, label: string, expected?: number): LabelEvent[] {
  const previous = previousRelease(requireLabel(agent, label));
  if (!previous)
    throw Refused.conflict('no_previous_target', 'The label has no earlier target, or was just rolled back.');
  if ((expected ?? previous.version) !== previous.version)
    throw Refused.conflict('other_previous_target', `A rollback would now restore version ${previous.version}.`);
  return moveLabel(agent, label, { ...previous, canary: null }, 'rollback');
}

/** `tallies` has the finished and the failed runs of each canary, by its label's revision. */
export function withdrawFailingCanaries(
  { labels }: Agent,
  tallies: Record<string, { runs: number; failures: number }>,
): LabelEvent[] {
  return Object.entries(labels).flatMap(([label, { canary, revision }]): LabelEvent[] => {
    const { runs = 0, failures = 0 } = tallies[revision] ?? {};
    const isFailing = canary && runs >= canary.minRuns && failures / runs > (canary.maxFailureRate ?? 1);
    return isFailing ? [{ type: 'CanaryWithdrawn', data: { label, version: canary.version, runs, failures } }] : [];
  });
}

function assertMayAddLabel({ labels }: Agent, label: string): void {
  if (/^(latest|\d+)$/i.test(label))
    throw Refused.field('label', 'cannot be `latest` or a number, which name versions');
  const similar = keysOf(labels).find((other) => foldCase(other) === foldCase(label));
  if (similar !== undefined)
    throw Refused.conflict('label_exists', `There is a label ${similar} already, which differs only in case.`);
  if (keysOf(labels).length >= MAX_LABELS)
    throw Refused.conflict('too_many_labels', `The agent has ${MAX_LABELS} labels. Remove one first.`);
}

function releaseOf({ version, pins }: Release): Release {
  return { version, pins };
}

function releasesUpTo(entry: LabelEntry): Release[] {
  const release = releaseOf(entry);
  return [release, ...entry.earlier.filter((other) => !sameJson(other, release))].slice(0, 2);
}
