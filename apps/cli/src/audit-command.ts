import { activityStream } from '@muster/activity';
import { agentStream } from '@muster/agents';
import { readExport, recordOf, registryAsOf, verifyExport, type Verification } from '@muster/audit';
import { decode, UndecodableEvent } from '@muster/event-log';
import { Time, ValidationPipe } from '@muster/http';
import { categoryOf, foldCase, type AnyStreamKind, type DomainEvent, type Stored } from '@muster/kernel';
import { StartupError } from '@muster/settings';
import { Command, InvalidArgumentError } from 'commander';
import { linesOf, readKeys, readSeal } from './audit-files';
import { print, printable } from './terminal';

const REPLAYED_KINDS: AnyStreamKind[] = [agentStream, activityStream];

const PARTIAL =
  'WARNING: this export is partial: it was filtered or cut short. Events may be missing, and so agents may be absent or out of date.';

export function auditCommand(): Command {
  const audit = new Command('audit').description(
    'Check and replay an NDJSON export, with no server or database.',
  );

  audit
    .command('verify')
    .description('Check that no event was changed, removed or reordered. The exit status is 1 if one was.')
    .argument('<file>')
    .option('--seal <file>', 'also check that nothing up to this seal was cut off, dropped or rewritten')
    .option('--key <file>', "check the seal's signer against a public key that you got separately")
    .action(verify);

  audit
    .command('replay')
    .description('Print the registry, as JSON.')
    .argument('<file>')
    .option('--as-of <time>', 'as it stood then, and not at the end of the export', toTime)
    .option('--agent <name>', 'only the agent that had this name or id')
    .action(replay);

  return audit;
}

async function verify(file: string, options: { seal?: string; key?: string }): Promise<void> {
  if (options.key !== undefined && options.seal === undefined)
    throw new StartupError("--key checks a seal's signer, so it needs --seal.");
  const seal = options.seal === undefined ? undefined : await readSeal(options.seal);
  const keys = options.key === undefined ? undefined : await readKeys(options.key);
  const result = await verifyExport(linesOf(file), seal, keys);
  await print(result.ok ? assurances(result, keys !== undefined) : complaints(result));
  if (!result.ok) process.exitCode = 1;
  else if (!result.isWhole) await print([PARTIAL], process.stderr);
}

function assurances({ events, streams, seal }: Verification, isSignerChecked: boolean): string[] {
  const intact = `OK: the chains of ${events} events in ${streams} streams are intact.`;
  if (!seal)
    return [intact, 'Without --seal, a cut tail, a dropped stream or a rewritten chain can go unseen.'];
  return [
    intact,
    `The first ${seal.events} are those that were sealed at ${seal.time}, with the key ${seal.keyId}.`,
    isSignerChecked ? 'That key is one that you gave.' : 'Without --key, nothing shows whose key that is.',
  ];
}

function complaints({ faults }: Verification): string[] {
  return [
    'FAILED: this is not an intact, unfiltered history.',
    ...faults.map(
      ({ line, code, message }) => `${line === undefined ? '' : `line ${line}: `}${code}: ${message}`,
    ),
  ];
}

async function replay(file: string, { asOf, agent: ref }: { asOf?: Date; agent?: string }): Promise<void> {
  const result = await verifyExport(linesOf(file));
  if (!result.ok) {
    process.exitCode = 1;
    return print(complaints(result), process.stderr);
  }
  if (!result.isWhole) await print([PARTIAL], process.stderr);
  const past = await registryAsOf(eventsOf(file), asOf).catch((error: unknown) => {
    throw error instanceof UndecodableEvent ? new StartupError(printable(error.message)) : error;
  });
  const items = past.filter(({ agent }) => agent.deletedAt === null).map(recordOf);
  items.sort((a, b) => (foldCase(a.name) < foldCase(b.name) ? -1 : 1));
  const shown =
    ref === undefined
      ? { items }
      : (items.find(({ name }) => foldCase(name) === foldCase(ref.replace(/^@/, ''))) ??
        items.find(({ id }) => id === ref));
  if (!shown) throw new StartupError(printable(`There was no agent ${ref ?? ''} at that time.`));
  await print(JSON.stringify(shown, null, 2).split('\n'));
}

async function* eventsOf(file: string): AsyncGenerator<Stored<DomainEvent>> {
  for await (const { event } of readExport(linesOf(file))) {
    const kind = event && REPLAYED_KINDS.find(({ category }) => category === categoryOf(event.stream));
    if (kind) yield decode(kind, event);
  }
}

class Moment {
  @Time() time!: string;
}

/** By the same rule as a time in the API's queries. */
function toTime(time: string): Date {
  try {
    return new Date(
      (new ValidationPipe().transform({ time }, { type: 'query', metatype: Moment }) as Moment).time,
    );
  } catch {
    throw new InvalidArgumentError('Give a date, or a time with its offset, such as 2027-01-31T09:30:00Z.');
  }
}
