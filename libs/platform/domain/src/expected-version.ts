import { Refused } from './errors';

export type ExpectedVersions = number[] | 'any' | undefined;

export function assertVersion(
  noun: string,
  existing: { version: number } | undefined,
  expected: ExpectedVersions,
): void {
  if (expected === undefined || (existing && (expected === 'any' || expected.includes(existing.version)))) return;
  const detail = existing
    ? `Someone has changed the ${noun} meanwhile: it is at version ${existing.version} now.`
    : `There is no such ${noun} yet.`;
  throw new Refused('stale', 'version_mismatch', `Nothing was changed. ${detail}`);
}
