import type { Input } from '@muster/client';
import { agentFilter, nameFinder } from '../agents/find';
import type { Session } from '../connection/session';
import { Failure, failureOf, rootCause } from '../failure';
import { writeOutput } from '../output/files';
import { count, time } from '../output/format';
import { withProgress, type ReportProgress } from '../output/progress';
import { jsonLines, rendered, printStderr } from '../output/terminal';
import { printVerification } from './verification';

type Filter = Omit<Input<'exportAudit'>, 'agentId' | 'format'> & { agent?: string };

interface Output {
  output?: string;
}

export async function listEntries(
  session: Session,
  { agent, limit, ...filter }: Filter & { limit: number },
): Promise<void> {
  const query = { ...filter, agentId: await agentFilter(session.api, agent) };
  const entries = await session.newest('listAudit', query, limit);
  const names = new Map<string | null, string>();
  const nameOf = nameFinder(session.api);
  if (!session.isJson) for (const { agentId } of entries) if (agentId) names.set(agentId, await nameOf(agentId));
  await session.list(
    entries,
    {
      TIME: (entry) => time(entry.time),
      TYPE: ({ type }) => type,
      ACTOR: ({ actor }) => actor.name,
      AGENT: ({ agentId }) => names.get(agentId) ?? '-',
      SUMMARY: ({ summary }) => summary,
    },
    'No entry matches.',
  );
}

export async function exportHistory(
  session: Session,
  { agent, output, ...filter }: Filter & Output & Pick<Input<'exportAudit'>, 'format'>,
): Promise<void> {
  const query = { ...filter, agentId: await agentFilter(session.api, agent) };
  let bytes = 0;
  // A generator, so that the export starts only once the output is open. Every export is itself audited.
  async function* chunks(report?: ReportProgress): AsyncGenerator<string> {
    const { body } = await session.longRunningApi.response('exportAudit', query);
    try {
      for await (const chunk of body?.pipeThrough(new TextDecoderStream('utf-8', { ignoreBOM: true })) ?? []) {
        bytes += Buffer.byteLength(chunk);
        report?.(`Exporting, at ${(bytes / 1e6).toFixed(1)} MB`);
        yield chunk;
      }
    } catch (error) {
      const result = output === undefined ? 'What was printed is not all of it.' : `${output} is as it was.`;
      throw new Failure('unavailable', `The export broke off. ${result}`, { hints: [rootCause(error)] });
    }
  }
  if (output === undefined) return writeOutput(chunks(), output);
  await withProgress('Exporting', (report) => writeOutput(chunks(report), output));
  await printStderr([`Wrote ${count(bytes, 'byte')} to ${output}.`]);
}

export async function issueSeal(session: Session, { output }: Output): Promise<void> {
  const seal = await withProgress('Sealing', () => session.longRunningApi.issueSeal());
  await writeOutput([rendered(jsonLines(seal))], output).catch((error: unknown) => {
    throw output === undefined ? error : failureOf(error).withHints(`The seal is on record as ${seal.id}.`);
  });
  await printStderr([`Sealed ${count(seal.events, 'event')}. Keep the seal where Muster's operators cannot reach it.`]);
}

export async function listSeals(session: Session): Promise<void> {
  await session.list(
    await session.api.all('listSeals'),
    {
      ID: ({ id }) => id,
      TIME: (seal) => time(seal.time),
      EVENTS: ({ events }) => String(events),
      KEY: ({ keyId }) => keyId,
    },
    'There are no seals.',
  );
}

export async function listKeys({ api }: Session, { output }: Output): Promise<void> {
  await writeOutput([rendered(jsonLines({ items: await api.all('listSealKeys') }))], output);
}

export async function verifyOnServer(session: Session, options: { seal?: string }): Promise<void> {
  const seal = options.seal === undefined ? undefined : await (await import('./audit-files.js')).readSeal(options.seal);
  const result = await withProgress('Verifying', () => session.longRunningApi.verifyHistory({ body: { seal } }));
  await printVerification(result, "This is the server's own word. For proof, verify an export.", session.isJson);
}

export async function getProof(
  { api }: Session,
  eventId: string | undefined,
  { seal, from, to, output }: Output & { seal?: string; from?: string; to?: string },
): Promise<void> {
  const proof =
    eventId !== undefined && from === undefined && to === undefined
      ? await api.proveEvent({ eventId, seal })
      : eventId === undefined && from !== undefined && to !== undefined && (await api.proveExtension({ from, to }));
  if (!proof) throw new Failure('usage', 'Name an event, or give both --from and --to.');
  await writeOutput([rendered(jsonLines(proof))], output);
}
