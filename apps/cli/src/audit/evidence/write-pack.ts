import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { mapConcurrently } from '@muster/async';
import type { InclusionProof } from '@muster/audit';
import type { Answer, Input, Muster, Schemas } from '@muster/client';
import { agentFilter } from '../../agents/find';
import { MAX_PAGE, type Session } from '../../connection/session';
import { Failure } from '../../failure';
import { count } from '../../output/format';
import { progressBar, withProgress } from '../../output/progress';
import { eventLines, PACK, promptPath, type EvidenceOptions, type PackScope } from './pack';
import { reportOf, runIn } from './report';

type Entry = Schemas['AuditEntry'];

export async function writePack(session: Session, { agent, from, to, output }: EvidenceOptions): Promise<void> {
  const folder = output ?? `evidence-${agent.replace(/[^\p{L}\p{N}_.-]/gu, '')}`;
  if (existsSync(folder)) throw new Failure('conflict', `${folder} exists already. Name another folder with --output.`);
  const { api, longRunningApi } = session;
  const agentId = await agentFilter(api, agent);

  const { seal, proofs, prompts } = await withProgress('Reading the audit log', async (report) => {
    const entries = await entriesOf(api, { agentId, from, to });
    if (entries.length === 0) throw new Failure('not_found', `The audit log has nothing on ${agent} in that period.`);
    report('Sealing');
    const seal = await longRunningApi.issueSeal();
    let done = 0;
    const proofs = await mapConcurrently(entries, async ({ id }) => {
      report(`Proving ${progressBar(++done / entries.length)}`);
      return (await api.proveEvent({ eventId: id, seal: seal.id })) as InclusionProof;
    });
    return { seal, proofs: proofs.sort((a, b) => a.index - b.index), prompts: await promptsOf(api, entries) };
  });

  const scope: PackScope = { agent, from: from ?? null, to: to ?? null };
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  await writeFolder(folder, [
    [PACK.report, reportOf(scope, seal, proofs, new Set(prompts.keys()))],
    [PACK.events, eventLines(proofs.map(({ event }) => event))],
    [PACK.scope, json(scope)],
    [PACK.seal, json(seal)],
    ...proofs.map((proof) => [`${PACK.proofs}/${encodeURIComponent(proof.event.id)}.json`, json(proof)] as const),
    ...[...prompts].map(([hash, prompt]) => [promptPath(hash), prompt] as const),
  ]);
  await session.show({ folder, events: proofs.length, seal }, [
    `Wrote ${count(proofs.length, 'event')} and their proofs. Open ${join(folder, PACK.report)}.`,
  ]);
}

/** Of a run's reports, only the last is kept, since each holds the run's totals. */
async function entriesOf(api: Muster, filter: Input<'listAudit'>): Promise<Entry[]> {
  const [entries, runIds] = [[] as Entry[], new Set<string>()];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Answer<'listAudit'> = await api.listAudit({ ...filter, cursor, limit: MAX_PAGE });
    for (const entry of page.items) {
      const runId = entry.type === 'RunLogged' ? runIn(entry).id : undefined;
      if (runId === undefined || !runIds.has(runId)) entries.push(entry);
      if (runId !== undefined) runIds.add(runId);
    }
    cursor = page.nextCursor;
  }
  return entries;
}

async function promptsOf(api: Muster, entries: Entry[]): Promise<Map<string, string>> {
  const runs = entries.filter(({ type }) => type === 'RunLogged');
  const oneForEachHash = new Map(runs.map((entry) => [runIn(entry).prefixHash, entry]));
  const found = await mapConcurrently([...oneForEachHash.values()], (entry) =>
    api.getRunPrompt({ id: entry.agentId ?? '', runId: runIn(entry).id }),
  );
  return new Map(
    found.flatMap(({ prefixHash, prefix }) => (prefixHash !== null && prefix !== null ? [[prefixHash, prefix]] : [])),
  );
}

/** The folder appears whole, or not at all. */
async function writeFolder(folder: string, files: (readonly [path: string, content: string])[]): Promise<void> {
  const draft = await mkdtemp(`${resolve(folder)}.partial-`);
  try {
    for (const inner of [PACK.proofs, PACK.prompts]) await mkdir(join(draft, inner));
    await mapConcurrently(files, ([path, content]) => writeFile(join(draft, path), content));
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
