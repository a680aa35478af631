import { Option, type Command } from 'commander';
import {
  AGENT_HELP,
  asOfOption,
  dryRunOption,
  examples,
  limitOption,
  list,
  outputOption,
  subcommand,
  wantsJson,
} from '../arguments';
import { withSession } from '../connection/session';
import { Failure } from '../failure';
import type { EvidenceOptions } from './evidence/write-pack';
import { exportHistory, getProof, issueSeal, listEntries, listKeys, listSeals, verifyOnServer } from './online';
import { listRedactions, redact } from './redactions';

export function addAudit(muster: Command): void {
  const audit = subcommand(muster, 'audit', 'Read, export, seal and verify the history.');
  audit.addHelpText(
    'after',
    examples(
      'audit --agent scout --exclude-type RunLogged',
      'audit keys -o keys.json',
      'audit seal -o seal.json',
      'audit export -o history.ndjson',
      'audit verify history.ndjson --seal seal.json --key keys.json',
    ),
  );

  withFilterOptions(subcommand(audit, 'list', 'List what happened, newest first.', { isDefault: true }))
    .addOption(limitOption())
    .action(withSession(listEntries));
  withFilterOptions(subcommand(audit, 'export', 'Stream the history, oldest first.'))
    .addOption(
      new Option('--format <format>', 'only NDJSON can be verified').choices(['ndjson', 'csv']).default('ndjson'),
    )
    .addOption(outputOption())
    .action(withSession(exportHistory));
  subcommand(audit, 'seal', 'Sign the history as it stands, and print the seal as JSON.')
    .addOption(outputOption())
    .action(withSession(issueSeal));
  subcommand(audit, 'seals', 'List the seals on record.').action(withSession(listSeals));
  subcommand(audit, 'keys', 'Print the public keys that check seals, as JSON.')
    .addOption(outputOption())
    .action(withSession(listKeys));
  subcommand(audit, 'proof', 'Print the proof that a seal covers an event, or that one seal extends another.')
    .argument('[event]', "the event's id, as `audit --json` shows it")
    .option('--seal <id>', 'the seal that is to cover it; the newest when left out')
    .option('--from <seal>', "the earlier seal's id")
    .option('--to <seal>', "the later seal's id")
    .addOption(outputOption())
    .action(withSession(getProof));
  subcommand(audit, 'evidence', 'Write a folder with a report on one agent, its events and their proofs.')
    .requiredOption('--agent <agent>', `${AGENT_HELP}; a deleted agent needs its id`)
    .option('--from <time>', 'a date, or a time with its offset')
    .option('--to <time>', 'up to the end of this date, or up to this time')
    .option('-o, --output <folder>', 'a new folder; evidence-<agent> when left out')
    .action(
      withSession(async (session, options: EvidenceOptions) =>
        (await import('./evidence/write-pack.js')).writePack(session, options),
      ),
    );
  subcommand(audit, 'redact', 'Mask a text in all of the history, for good. The text is read from standard input.')
    .requiredOption('--reason <text>', 'why; it is kept for good')
    .addOption(dryRunOption())
    .action(withSession(redact));
  subcommand(audit, 'redactions', 'List the redactions.').action(withSession(listRedactions));
  subcommand(audit, 'verify', 'Check that no event was changed, removed or reordered. The exit status is 1 if one was.')
    .argument('[file]', 'an NDJSON export, a proof or an evidence folder, to check with no server or database')
    .option('--server', 'have the server check its own log, against its seals and --seal')
    .option('--seal <file>', 'also check that nothing up to this seal was cut off, dropped or rewritten')
    .addOption(
      new Option('--key <file>', "check the seal's signer against a public key that you got separately").conflicts(
        'server',
      ),
    )
    .addOption(allowPartialOption().conflicts(['server', 'seal']))
    .action(verify);
  subcommand(audit, 'replay <file>', 'Print the registry that an export holds, as JSON, with no server or database.')
    .addOption(asOfOption())
    .option('--agent <name>', 'only the agent that had this name or id')
    .addOption(allowPartialOption())
    .action(async (file: string, options: { asOf?: string; agent?: string; allowPartial?: boolean }) =>
      (await import('./offline.js')).replay(file, options),
    );
}

function allowPartialOption(): Option {
  return new Option('--allow-partial', 'accept an export that was filtered or cut short, which proves less');
}

function withFilterOptions(command: Command): Command {
  return command
    .option('--agent <agent>', AGENT_HELP)
    .option('--actor <id>', 'only what this subject or agent did')
    .option('--type <types>', 'event types, separated by commas', list)
    .option('--exclude-type <types>', 'such as RunLogged', list)
    .option('--from <time>', 'a date, or a time with its offset')
    .option('--to <time>', 'up to, and without, this time')
    .option('--correlation-id <id>', 'one request, and what followed from it');
}

async function verify(
  this: Command,
  file: string | undefined,
  options: { server?: boolean; seal?: string; key?: string; allowPartial?: boolean },
): Promise<void> {
  if ((file === undefined) === !options.server)
    throw new Failure('usage', 'Name an export, or give --server, and not both.');
  if (file === undefined) return withSession(verifyOnServer).call(this, options);
  await (await import('./offline.js')).verifyFile(file, options, wantsJson(this));
}
