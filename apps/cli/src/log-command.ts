import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { assertConnectionString, EventStoreLog, SqliteLog } from '@muster/event-log';
import { messageOf, Unavailable } from '@muster/kernel';
import { DataFolder } from '@muster/local-stack';
import { assertUnused, backUp, moveLog, restore } from '@muster/operations';
import { readSettings, StartupError } from '@muster/settings';
import { Command } from 'commander';

const PROGRESS_EVERY = 5_000;

export function logCommand(): Command {
  const log = new Command('log').description('Look after the embedded event log in MUSTER_DATA_DIR.');

  log
    .command('backup')
    .description('Copy the log to a new file. Muster may go on running.')
    .argument('<file>')
    .action((file: string) => {
      console.log(`Backed up ${backUp(folder().eventsFile, resolve(file))} events to ${file}.`);
      console.log('The master keys are not in it. Keep a copy of them somewhere else.');
    });

  log
    .command('restore')
    .description('Put a backup in place of the log. Muster must be stopped.')
    .argument('<file>')
    .action((file: string) => {
      const { events, replaced } = restore(resolve(file), folder().eventsFile, new Date());
      console.log(`Restored ${events} events. The read models are rebuilt when Muster starts.`);
      if (replaced) console.log(`The log that was there is kept as ${replaced}.`);
    });

  log
    .command('move')
    .description(
      'Copy the log into EventStoreDB, and verify the copy. Muster must be stopped. If cut short, run it again.',
    )
    .argument('<url>', 'an esdb:// connection string')
    .action(move);

  return log;
}

async function move(url: string): Promise<void> {
  const { eventsFile } = folder();
  if (!existsSync(eventsFile)) throw new StartupError(`There is no event log at ${eventsFile}.`);
  assertUnused(eventsFile);
  try {
    assertConnectionString(url);
  } catch {
    throw new StartupError('The target must be an esdb:// or esdb+discover:// connection string.');
  }

  const [source, target] = [
    new SqliteLog(eventsFile),
    new EventStoreLog(url, ownSettings().eventStorePrefix),
  ];
  try {
    const { events, copied, hash } = await moveLog(source, target, (passed) => {
      if (passed % PROGRESS_EVERY === 0) console.error(`${passed} events…`);
    });
    folder().markMoved();
    console.log(`Copied ${copied} events. Both logs now hold the same ${events}, with the hash ${hash}.`);
    console.log(
      `Start Muster with EVENTSTORE_URL set, and with MUSTER_KEYS set to the keys that it has used so far.`,
    );
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    throw new StartupError(
      `A log stopped answering (${messageOf(error.cause)}). Run the same command again to go on.`,
    );
  } finally {
    await source.close();
  }
}

function ownSettings(): ReturnType<typeof readSettings> {
  const { MUSTER_DATA_DIR, EVENTSTORE_STREAM_PREFIX } = process.env;
  return readSettings({ MUSTER_DATA_DIR, EVENTSTORE_STREAM_PREFIX });
}

function folder(): DataFolder {
  return new DataFolder(ownSettings().dataDir);
}
