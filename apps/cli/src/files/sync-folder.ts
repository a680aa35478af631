import { SYNC_FOLDER } from '@muster/file-layout';
import { pick } from '@muster/json';
import { Failure, failureOf } from '../failure';
import { fingerprintOf, type ConfinedFolder } from './confined-folder';
import type { Entry, SyncPlan } from './sync-plan';
import { MANIFEST, readRecord, SYNCED_AGENTS, writeRecord } from './sync-records';

export interface SyncItem {
  path: string;
  outcome: 'written' | 'removed' | 'unchanged' | 'failed';
  error: string | null;
}

export interface SyncOptions {
  dryRun?: boolean;
  force?: boolean;
}

/** Writes the entries, and removes what an earlier sync wrote that is no longer among them. */
export async function syncFolder(
  folder: ConfinedFolder,
  { entries, versions }: SyncPlan,
  { dryRun = false, force = false }: SyncOptions,
): Promise<SyncItem[]> {
  const written = new Map(Object.entries(await readRecord(folder, MANIFEST)));
  const assertOurs = (path: string, found: string): void => {
    if (force || found === written.get(path)) return;
    const cause = written.has(path) ? 'was changed by hand' : 'was not written by sync';
    const remedy = path.startsWith(SYNC_FOLDER)
      ? "Make the change in the skill's own folder or in Muster"
      : 'Import or move it';
    throw new Failure('conflict', `It ${cause}. ${remedy}, or give it up with --force.`);
  };

  async function remove(path: string): Promise<SyncItem['outcome']> {
    const found = await folder.fingerprint(path);
    if (found !== undefined) assertOurs(path, found);
    if (found !== undefined && !dryRun) await folder.remove(path);
    written.delete(path);
    return 'removed';
  }

  async function write(entry: Entry): Promise<SyncItem['outcome']> {
    const [found, wanted] = [await folder.fingerprint(entry.path), fingerprintOf(entry)];
    if (found !== wanted && found !== undefined) assertOurs(entry.path, found);
    if (found !== wanted && !dryRun) await folder.write(entry);
    // A redacted file no longer has the hash that it is listed under.
    written.set(entry.path, found === wanted || dryRun ? wanted : await folder.fingerprint(entry.path));
    const isModeWrong = found === wanted && (await folder.hasWrongMode(entry));
    if (isModeWrong && !dryRun) await folder.write(entry);
    return found === wanted && !isModeWrong ? 'unchanged' : 'written';
  }

  const items: SyncItem[] = [];
  const wanted = new Set(entries.map(({ path }) => path));
  // Remove first: on a case-insensitive file system, an old name and a new one can be the same file.
  for (const path of [...written.keys()]) if (!wanted.has(path)) items.push(await itemOf(path, remove(path)));
  for (const entry of entries) items.push(await itemOf(entry.path, write(entry)));
  if (dryRun) return items;

  // A file that was not replaced still comes from the version that an earlier sync wrote.
  const earlier = await readRecord(folder, SYNCED_AGENTS);
  const spared = items.filter(({ path, outcome }) => outcome === 'failed' && path.endsWith('AGENTS.md'));
  await writeRecord(folder, SYNCED_AGENTS, {
    ...versions,
    ...pick(
      earlier,
      spared.map(({ path }) => path),
    ),
  });
  await writeRecord(folder, MANIFEST, Object.fromEntries(written));
  return items;
}

function itemOf(path: string, work: Promise<SyncItem['outcome']>): Promise<SyncItem> {
  return work.then(
    (outcome) => ({ path, outcome, error: null }),
    (error: unknown) => ({ path, outcome: 'failed', error: failureOf(error).message }),
  );
}
