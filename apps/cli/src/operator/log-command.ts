import type { Command } from 'commander';
import { subcommand, wantsJson } from '../arguments';
import { count } from '../output/format';
import { show } from '../output/terminal';
import type { PurgeOptions } from './purge';

export function addLog(muster: Command): void {
  const log = subcommand(
    muster,
    'log',
    'Look after the event log: the embedded one in MUSTER_DATA_DIR, unless a command says more.',
  );

  subcommand(log, 'backup <file>', 'Copy the log to a new file. Muster may go on running.').action(
    async (file: string) => {
      const result = (await import('./embedded-log.js')).backUpTo(file);
      await show(wantsJson(log), result, [
        `Backed up ${result.events} events to ${file}.`,
        'The master keys are not in it. Keep a copy of them somewhere else.',
      ]);
    },
  );

  subcommand(log, 'restore <file>', 'Put a backup in place of the log. Muster must be stopped.').action(
    async (file: string) => {
      const result = (await import('./embedded-log.js')).restoreFrom(file);
      await show(wantsJson(log), result, [
        `Restored ${result.events} events. The read models are rebuilt when Muster starts.`,
        ...(result.replaced ? [`The log that was there is kept as ${result.replaced}.`] : []),
      ]);
    },
  );

  subcommand(log, 'purge', 'Remove the bytes of redacted texts, and drop the read models. Muster must be stopped.')
    .option('--to <url>', 'with EVENTSTORE_URL: the new, empty cluster to copy the log to')
    .option('--stream-prefix <prefix>', 'its EVENTSTORE_STREAM_PREFIX, if that is to change')
    .action(async (options: PurgeOptions) => {
      const result = await (await import('./purge.js')).purge(options);
      await show(wantsJson(log), result, [
        `Purged ${count(result.events, 'event')}. The read models are rebuilt when Muster starts.`,
        ...(options.to === undefined ? [] : ['The copy was verified. Start Muster with EVENTSTORE_URL set to it.']),
        `The texts can still be in: ${[...result.left, 'backups and exports'].join('; ')}.`,
      ]);
    });

  subcommand(
    log,
    'move',
    'Copy the log into EventStoreDB, and verify the copy. Muster must be stopped. If cut short, run it again.',
  )
    .argument('<url>', 'an esdb:// connection string')
    .action(async (url: string) => {
      const result = await (await import('./embedded-log.js')).moveTo(url);
      await show(wantsJson(log), result, [
        `Copied ${result.copied} events. Both logs now hold the same ${result.events}, with the hash ${result.hash}.`,
        'Start Muster with EVENTSTORE_URL set, and with MUSTER_KEYS set to the keys that it has used so far.',
      ]);
    });
}
