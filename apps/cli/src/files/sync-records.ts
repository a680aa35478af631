import { SYNC_FOLDER } from '@muster/file-layout';
import { isObject } from '@muster/json';
import { Failure } from '../failure';
import { ConfinedFolder } from './confined-folder';
import { textEntry } from './sync-plan';

/** The agent and version that each AGENTS.md was written from, so that `import` can merge an edit to it. */
export type SyncedAgents = Partial<Record<string, SyncedVersion>>;

export interface SyncedVersion {
  agentId: string;
  version: number;
}

/** Records a fingerprint of each entry that sync wrote, to tell them from the user's files. */
export const MANIFEST = `${SYNC_FOLDER}/written.json`;

export const SYNCED_AGENTS = `${SYNC_FOLDER}/agents.json`;

export async function readSyncedAgents(folder: string): Promise<SyncedAgents> {
  return (await readRecord(new ConfinedFolder(folder), SYNCED_AGENTS)) as SyncedAgents;
}

export async function acceptAsWritten(root: string, paths: string[]): Promise<void> {
  const folder = new ConfinedFolder(root);
  const written = await readRecord(folder, MANIFEST);
  for (const path of paths.filter((each) => Object.hasOwn(written, each)))
    written[path] = await folder.fingerprint(path);
  await writeRecord(folder, MANIFEST, written);
}

export async function readRecord(folder: ConfinedFolder, path: string): Promise<Record<string, unknown>> {
  const text = (await folder.read(path)) ?? '{}';
  try {
    const record: unknown = JSON.parse(text);
    return isObject(record) ? record : {};
  } catch {
    throw new Failure('failed', `${path} is not JSON. Delete it, and sync again.`);
  }
}

export async function writeRecord(folder: ConfinedFolder, path: string, record: object): Promise<void> {
  await folder.write(textEntry(path, `${JSON.stringify(record, null, 2)}\n`));
}
