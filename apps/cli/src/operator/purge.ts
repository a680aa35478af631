import { existsSync, readdirSync, rmSync } from 'node:fs';
import { readSettings } from '@muster/config';
import { messageOf, StartupError } from '@muster/domain';
import { EventStoreLog, purgeEmbeddedLog } from '@muster/event-store';
import { DataFolder } from '@muster/local-stack';
import { openMongo, withMongoTimeout } from '@muster/projections';
import { Failure } from '../failure';
import { withProgress } from '../output/progress';
import { copyLog } from './embedded-log';

export interface PurgeOptions {
  to?: string;
  streamPrefix?: string;
}

export interface PurgeReport {
  /** How many events are masked. */
  events: number;
  /** What may still hold the texts, and is the operator's to delete. */
  left: string[];
}

export async function purge({ to, streamPrefix }: PurgeOptions): Promise<PurgeReport> {
  const { MUSTER_DATA_DIR, EVENTSTORE_URL, EVENTSTORE_STREAM_PREFIX, MONGODB_URL } = process.env;
  const settings = readSettings({ MUSTER_DATA_DIR, EVENTSTORE_STREAM_PREFIX, MONGODB_URL });
  const folder = new DataFolder(settings.dataDir);
  const release = folder.lock();
  try {
    const report = EVENTSTORE_URL
      ? await copyMasked(EVENTSTORE_URL, settings.eventStorePrefix, { to, streamPrefix })
      : await purgeInPlace(folder, to);
    for (const name of ['mongo', 'mongod.log']) rmSync(folder.path(name), { recursive: true, force: true });
    if (settings.mongoUrl === undefined) return report;
    await dropReadModels(settings.mongoUrl);
    return { ...report, left: [...report.left, "MongoDB's oplog and journal, until they roll over"] };
  } finally {
    release();
  }
}

async function purgeInPlace(folder: DataFolder, to: string | undefined): Promise<PurgeReport> {
  if (to !== undefined) throw new Failure('usage', '--to is for EventStoreDB. The embedded log is purged in place.');
  if (!existsSync(folder.eventsFile)) throw new StartupError(`There is no event log at ${folder.eventsFile}.`);
  folder.assertNotMoved();
  const events = await withProgress('Purging', () => purgeEmbeddedLog(folder.eventsFile));
  const replacedLogs = readdirSync(folder.root).filter((name) => name.startsWith('events.db.replaced'));
  return { events, left: replacedLogs.map((name) => folder.path(name)) };
}

/** EventStoreDB cannot change an event, so the log is copied with its masks applied. */
async function copyMasked(
  url: string,
  prefix: string,
  { to, streamPrefix = prefix }: PurgeOptions,
): Promise<PurgeReport> {
  if (to === undefined)
    throw new Failure('usage', 'EventStoreDB cannot change an event. Name a new, empty cluster with --to.');
  if (to === url && streamPrefix === prefix) throw new Failure('usage', '--to names the store that is to be purged.');
  const { masked } = await copyLog(new EventStoreLog(url, prefix), to, streamPrefix);
  return { events: masked, left: ['the old EventStoreDB'] };
}

async function dropReadModels(url: string): Promise<void> {
  const mongo = openMongo(url);
  try {
    await withMongoTimeout(mongo.db.dropDatabase());
  } catch (error) {
    throw new StartupError(
      `The log is purged, but the read models were not dropped (${messageOf(error)}). Run the same command again.`,
    );
  } finally {
    await mongo.close();
  }
}
