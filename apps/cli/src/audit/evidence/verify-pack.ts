import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  eventLines,
  isPromptOf,
  PACK,
  promptPath,
  reportOf,
  verifyProof,
  type PackScope,
  type Fault,
  type InclusionProof,
  type ProofVerification,
  type SealSummary,
  type VerifiedRedaction,
  type VerifierOptions,
} from '@muster/audit';
import { REDACTED } from '@muster/domain';
import { EVENT_CATALOGUE } from '../../../../api/src/modules';
import { ignoreNotFound } from '../../failure';
import { readProof, readSeal } from '../audit-files';

export interface PackVerification extends ProofVerification {
  events: number;
  seal: SealSummary;
  /** Prompts that were redacted, and so no longer have the hash that their runs name. */
  unprovenPrompts: string[];
}

/** Checks every proof, and that the report, the list of events and the prompts are what the proofs say. */
export async function verifyPack(
  folder: string,
  options: Pick<VerifierOptions, 'seal' | 'trustedKeys'>,
): Promise<PackVerification> {
  const seal = options.seal ?? (await readSeal(join(folder, PACK.seal)));
  const read = async (path: string): Promise<string> =>
    (await readFile(join(folder, path), 'utf8')).replaceAll('\r\n', '\n');
  const [faults, proofs, redactions] = [[] as Fault[], [] as InclusionProof[], new Map<string, VerifiedRedaction>()];
  const differs = (path: string, problem: string): unknown =>
    faults.push({ code: 'changed', message: `${path} ${problem}.` });

  for (const name of (await readdir(join(folder, PACK.proofs))).filter((each) => each.endsWith('.json'))) {
    const proof = await readProof(join(folder, PACK.proofs, name));
    if (proof?.kind !== 'inclusion') differs(name, 'is not the proof of an event');
    else {
      const result = verifyProof(proof, { ...options, seal });
      faults.push(...result.faults);
      proofs.push(proof);
      for (const { id, eventIds, ...rest } of result.redactions)
        redactions.set(id, { id, ...rest, eventIds: [...(redactions.get(id)?.eventIds ?? []), ...eventIds] });
    }
  }
  proofs.sort((a, b) => a.index - b.index);
  if (proofs.length === 0) differs(PACK.proofs, 'is empty');

  const [prompts, unprovenPrompts] = [new Set<string>(), [] as string[]];
  for (const name of (await readdir(join(folder, PACK.prompts)).catch(ignoreNotFound)) ?? []) {
    if (!name.endsWith('.txt')) continue;
    const [hash, prompt] = [name.slice(0, -'.txt'.length), await readFile(join(folder, PACK.prompts, name), 'utf8')];
    prompts.add(hash);
    if (isPromptOf(hash, prompt)) continue;
    if (prompt.includes(REDACTED)) unprovenPrompts.push(name);
    else differs(promptPath(hash), 'is not the prompt with that hash');
  }
  if (faults.length === 0) {
    const scope = JSON.parse(await read(PACK.scope)) as PackScope;
    if ((await read(PACK.events)) !== eventLines(proofs.map(({ event }) => event)))
      differs(PACK.events, 'does not list the proven events');
    if ((await read(PACK.report)) !== reportOf(EVENT_CATALOGUE, scope, seal, proofs, prompts))
      differs(PACK.report, 'is not what this release of Muster writes for the proven events');
  }
  return {
    ok: faults.length === 0,
    events: proofs.length,
    seal,
    redactions: [...redactions.values()],
    unprovenPrompts,
    faults,
  };
}
