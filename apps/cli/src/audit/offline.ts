import { stat } from 'node:fs/promises';
import { activityStream } from '@muster/activity';
import { agentStream } from '@muster/agents';
import { readExport, registryAsOf, unredactedView, verifyExport, verifyProof } from '@muster/audit';
import { categoryOf, foldCase, type AnyStreamDefinition, type DomainEvent, type StoredEvent } from '@muster/domain';
import { decodeEvent, UndecodableEvent } from '@muster/event-store';
import { Time, ValidationPipe } from '@muster/http';
import { EXIT, Failure, ignoreNotFound } from '../failure';
import { jsonLines, print, printStderr } from '../output/terminal';
import { linesOf, readKeys, readProof, readSeal } from './audit-files';
import { verifyPack } from './evidence/verify-pack';
import { failureLines, printPackVerification, printProofVerification, printVerification } from './verification';

const REPLAYED_KINDS: AnyStreamDefinition[] = [agentStream, activityStream];

const PARTIAL_WARNING =
  'WARNING: this export is partial: it was filtered or cut short. Events may be missing, and so agents may be absent or out of date.';

interface VerifyOptions {
  seal?: string;
  key?: string;
  allowPartial?: boolean;
}

/** Checks an export, a proof, or the proofs of an evidence pack. */
export async function verifyFile(file: string, options: VerifyOptions, isJson: boolean): Promise<void> {
  const seal = options.seal === undefined ? undefined : await readSeal(options.seal);
  const trustedKeys = options.key === undefined ? undefined : await readKeys(options.key);
  const signer = trustedKeys ? 'That key is one that you gave.' : 'Without --key, nothing shows whose key that is.';
  if ((await stat(file).catch(ignoreNotFound))?.isDirectory())
    return printPackVerification(await verifyPack(file, { seal, trustedKeys }), signer, isJson);

  if (/\.zip$/i.test(file)) throw new Failure('usage', `Unpack ${file}, and name the folder.`);
  const proof = await readProof(file);
  if (proof) return printProofVerification(proof, verifyProof(proof, { seal, trustedKeys }), signer, isJson);

  if (trustedKeys && !seal)
    throw new Failure(
      'usage',
      `${file} is not an intact proof. If it is an export, --key checks a seal's signer, so it needs --seal.`,
    );
  const result = await verifyExport(linesOf(file), { seal, trustedKeys, allowPartial: options.allowPartial });
  if (result.ok && !result.isWhole) await printStderr([PARTIAL_WARNING]);
  await printVerification(result, signer, isJson);
}

export async function replay(
  file: string,
  options: { asOf?: string; agent?: string; allowPartial?: boolean },
): Promise<void> {
  const { agent: ref, allowPartial } = options;
  const asOf = options.asOf === undefined ? undefined : toTime(options.asOf);
  const result = await verifyExport(linesOf(file), { allowPartial });
  if (!result.ok) {
    process.exitCode = EXIT.failed;
    return printStderr(failureLines(result));
  }
  if (!result.isWhole) await printStderr([PARTIAL_WARNING]);
  const past = await registryAsOf(eventsOf(file), asOf).catch((error: unknown) => {
    throw error instanceof UndecodableEvent ? new Failure('failed', error.message) : error;
  });
  const items = past.filter(({ agent }) => agent.deletedAt === null).map(unredactedView);
  items.sort((a, b) => (foldCase(a.name) < foldCase(b.name) ? -1 : 1));
  const shown =
    ref === undefined
      ? { items, isWhole: result.isWhole }
      : (items.find(({ name }) => foldCase(name) === foldCase(ref.replace(/^@/, ''))) ??
        items.find(({ id }) => id === ref));
  if (!shown) throw new Failure('not_found', `There was no agent ${ref ?? ''} at that time.`);
  await print(jsonLines(shown));
}

async function* eventsOf(file: string): AsyncGenerator<StoredEvent<DomainEvent>> {
  for await (const { event } of readExport(linesOf(file))) {
    const kind = event && REPLAYED_KINDS.find(({ category }) => category === categoryOf(event.stream));
    if (kind) yield decodeEvent(kind, event);
  }
}

class AsOfQuery {
  @Time() time!: string;
}

/** Validates with the same rule as the API's query parameters. */
function toTime(time: string): Date {
  try {
    return new Date(
      (new ValidationPipe().transform({ time }, { type: 'query', metatype: AsOfQuery }) as AsOfQuery).time,
    );
  } catch {
    throw new Failure('usage', '--as-of takes a date, or a time with its offset, such as 2027-01-31T09:30:00Z.');
  }
}
