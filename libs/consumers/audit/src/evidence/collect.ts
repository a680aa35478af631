import { mapConcurrently } from '@muster/async';
import { Refused } from '@muster/domain';
import type { EventCatalogue } from '@muster/event-store';
import { PAGE_SIZE, type Page, type PageRequest } from '@muster/paging';
import type { SealSummary } from '../seals/seal.events';
import type { InclusionProof } from '../verification/proof';
import { eventLines, isPromptOf, PACK, promptPath, promptProofPath, type PackScope } from './pack';
import { reportOf, runIn } from './report';

interface Entry {
  id: string;
  type: string;
  agentId: string | null;
  data: Record<string, unknown>;
}

/** What a pack is made from. The command line asks over HTTP, and the server asks itself. */
export interface EvidenceSource {
  /** The entries in the pack's scope, newest first. */
  listAudit(page: PageRequest): Promise<Page<Entry>>;
  issueSeal(): Promise<SealSummary>;
  proveEvent(eventId: string, sealId: string): Promise<InclusionProof>;
  getRunPrompt(
    agentId: string,
    runId: string,
  ): Promise<Record<'prefixHash' | 'prefix' | 'prefixEventId', string | null>>;
}

export type PackFile = readonly [path: string, content: string];

/** Undefined if the scope has no events. */
export async function collectEvidence(
  source: EvidenceSource,
  catalogue: EventCatalogue,
  scope: PackScope,
  { maxEvents = Infinity, onProgress }: { maxEvents?: number; onProgress?: (share: number) => void },
): Promise<{ files: PackFile[]; events: number; seal: SealSummary } | undefined> {
  const entries = await entriesOf(source, maxEvents);
  if (entries.length === 0) return undefined;
  const seal = await source.issueSeal();
  let done = 0;
  const proofs = await mapConcurrently(entries, ({ id }) => {
    onProgress?.(++done / entries.length);
    return source.proveEvent(id, seal.id);
  });
  proofs.sort((a, b) => a.index - b.index);
  const prompts = await promptsOf(source, entries, seal);

  const files: PackFile[] = [
    [PACK.report, reportOf(catalogue, scope, seal, proofs, new Set(prompts.keys()))],
    [PACK.events, eventLines(proofs.map(({ event }) => event))],
    [PACK.scope, json(scope)],
    [PACK.seal, json(seal)],
    ...proofs.map((proof) => [`${PACK.proofs}/${encodeURIComponent(proof.event.id)}.json`, json(proof)] as const),
    ...[...prompts.values()].flat(),
  ];
  return { files, events: proofs.length, seal };
}

/** Of a run's reports, only the last is kept, since each holds the run's totals. */
async function entriesOf(source: EvidenceSource, maxEvents: number): Promise<Entry[]> {
  const [entries, runIds] = [[] as Entry[], new Set<string>()];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Page<Entry> = await source.listAudit({ cursor, limit: PAGE_SIZE.max });
    for (const entry of page.items) {
      const runId = entry.type === 'RunLogged' ? runIn(entry).id : undefined;
      if (runId === undefined || !runIds.has(runId)) entries.push(entry);
      if (runId !== undefined) runIds.add(runId);
    }
    if (entries.length > maxEvents) {
      const remedy = 'Choose a shorter period, or use `muster audit evidence`, which has no limit.';
      throw new Refused('too_large', 'too_many_events', `The period has more than ${maxEvents} events. ${remedy}`);
    }
    cursor = page.nextCursor;
  }
  return entries;
}

/** The files of each prompt, by its hash. */
async function promptsOf(
  source: EvidenceSource,
  entries: Entry[],
  seal: SealSummary,
): Promise<Map<string, PackFile[]>> {
  const runs = entries.filter(({ type }) => type === 'RunLogged');
  const oneForEachHash = new Map(runs.map((entry) => [runIn(entry).prefixHash, entry]));
  const prompts = new Map<string, PackFile[]>();
  await mapConcurrently([...oneForEachHash.values()], async (entry) => {
    const { prefixHash: hash, prefix, prefixEventId } = await source.getRunPrompt(entry.agentId ?? '', runIn(entry).id);
    if (hash === null || prefix === null) return;
    const proof =
      prefixEventId !== null && !isPromptOf(hash, prefix) && (await source.proveEvent(prefixEventId, seal.id));
    prompts.set(hash, [[promptPath(hash), prefix], ...(proof ? [[promptProofPath(hash), json(proof)] as const] : [])]);
  });
  return prompts;
}

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
