import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readSettings } from '@muster/config';
import { messageOf, StartupError, Unavailable } from '@muster/domain';
import {
  assertConnectionString,
  assertUnused,
  backUpLog,
  EventStoreLog,
  moveLog,
  openMasked,
  restoreLog,
  SqliteLog,
  type EventLog,
  type MoveReport,
} from '@muster/event-store';
import { DataFolder } from '@muster/local-stack';
import { withProgress } from '../output/progress';

export function backUpTo(file: string): { events: number } {
  return { events: backUpLog(folder().eventsFile, resolve(file)) };
}

export function restoreFrom(file: string): ReturnType<typeof restoreLog> {
  return restoreLog(resolve(file), folder().eventsFile, new Date());
}

export async function moveTo(url: string): Promise<MoveReport> {
  const { eventsFile } = folder();
  if (!existsSync(eventsFile)) throw new StartupError(`There is no event log at ${eventsFile}.`);
  assertUnused(eventsFile);
  const { masked, ...moved } = await copyLog(new SqliteLog(eventsFile), url, ownSettings().eventStorePrefix);
  folder().markMoved();
  return moved;
}

/** Redacted texts are not copied. `masked` counts the events that had some. Closes `stored`. */
export async function copyLog(stored: EventLog, url: string, prefix: string): Promise<MoveReport & { masked: number }> {
  try {
    assertConnectionString(url);
  } catch {
    throw new StartupError('The target must be an esdb:// or kurrentdb:// connection string.');
  }

  try {
    const [{ log: source, redactions }, target] = [await openMasked(stored), new EventStoreLog(url, prefix)];
    const moved = await withProgress('Copying', (report) =>
      moveLog(source, target, (passed) => report(`Copying, at event ${passed}`)),
    );
    return { ...moved, masked: redactions.masked.length };
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    throw new StartupError(`A log stopped answering (${messageOf(error.cause)}). Run the same command again to go on.`);
  } finally {
    await stored.close();
  }
}

function ownSettings(): ReturnType<typeof readSettings> {
  const { MUSTER_DATA_DIR, EVENTSTORE_STREAM_PREFIX } = process.env;
  return readSettings({ MUSTER_DATA_DIR, EVENTSTORE_STREAM_PREFIX });
}

function folder(): DataFolder {
  return new DataFolder(ownSettings().dataDir);
}
