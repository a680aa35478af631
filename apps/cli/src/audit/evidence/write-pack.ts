import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { mapConcurrently } from '@muster/async';
import { collectEvidence, PACK, type EvidenceSource, type InclusionProof, type PackFile } from '@muster/audit';
import { EVENT_CATALOGUE } from '../../../../api/src/modules';
import { agentFilter } from '../../agents/find';
import type { Session } from '../../connection/session';
import { Failure } from '../../failure';
import { count } from '../../output/format';
import { progressBar, withProgress } from '../../output/progress';

export interface EvidenceOptions {
  agent: string;
  from?: string;
  to?: string;
  output?: string;
}

export async function writePack(session: Session, { agent, from, to, output }: EvidenceOptions): Promise<void> {
  const folder = output ?? `evidence-${agent.replace(/[^\p{L}\p{N}_.-]/gu, '')}`;
  if (existsSync(folder)) throw new Failure('conflict', `${folder} exists already. Name another folder with --output.`);
  const { api, longRunningApi } = session;
  const agentId = await agentFilter(api, agent);
  const source: EvidenceSource = {
    listAudit: (page) => api.listAudit({ agentId, from, to, ...page }),
    issueSeal: () => longRunningApi.issueSeal(),
    proveEvent: async (eventId, seal) => (await api.proveEvent({ eventId, seal })) as InclusionProof,
    getRunPrompt: (id, runId) => api.getRunPrompt({ id, runId }),
  };

  const evidence = await withProgress('Reading the audit log', (report) =>
    collectEvidence(
      source,
      EVENT_CATALOGUE,
      { agent, from: from ?? null, to: to ?? null },
      {
        onProgress: (share) => report(`Proving ${progressBar(share)}`),
      },
    ),
  );
  if (!evidence) throw new Failure('not_found', `The audit log has nothing on ${agent} in that period.`);
  const { files, events, seal } = evidence;
  await writeFolder(folder, files);
  await session.show({ folder, events, seal }, [
    `Wrote ${count(events, 'event')} and their proofs. Open ${join(folder, PACK.report)}.`,
  ]);
}

/** The folder appears whole, or not at all. */
async function writeFolder(folder: string, files: PackFile[]): Promise<void> {
  const draft = await mkdtemp(`${resolve(folder)}.partial-`);
  try {
    for (const inner of [PACK.proofs, PACK.prompts]) await mkdir(join(draft, inner));
    await mapConcurrently(files, ([path, content]) => writeFile(join(draft, path), content));
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
