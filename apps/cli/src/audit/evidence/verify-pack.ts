import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  eventLines,
  isPromptOf,
  PACK,
  promptPath,
  promptProofPath,
  reportOf,
  verifyProof,
  type Fault,
  type InclusionProof,
  type PackScope,
  type ProofVerification,
  type SealSummary,
  type VerifiedRedaction,
  type VerifierOptions,
} from '@muster/audit';
import { sameJson } from '@muster/json';
import { EVENT_CATALOGUE } from '../../../../api/src/modules';
import { Failure, ignoreNotFound } from '../../failure';
import { readProof, readSeal } from '../audit-files';

export interface PackVerification extends ProofVerification {
  events: number;
  seal: SealSummary;
}

/** Checks every proof, and that the report, the list of events and the prompts are what the proofs say. */
export async function verifyPack(
  folder: string,
  { seal: kept, trustedKeys }: Pick<VerifierOptions, 'seal' | 'trustedKeys'>,
): Promise<PackVerification> {
  const seal = await readSeal(join(folder, PACK.seal));
  if (kept && kept.id !== seal.id) {
    const remedy = `Verify it without --seal, and tie the two seals together with \`muster audit proof --from ${kept.id} --to ${seal.id}\`.`;
    throw new Failure('usage', `The pack has a seal of its own, which is not the one that you gave. ${remedy}`);
  }
  const checker = new PackChecker(folder, kept ?? seal, trustedKeys);
  if (kept && !sameJson(kept, seal)) checker.differs(PACK.seal, 'is not the seal that you gave');
  return checker.check();
}

class PackChecker {
  private readonly faults: Fault[] = [];
  private readonly redactions = new Map<string, VerifiedRedaction>();

  constructor(
    private readonly folder: string,
    private readonly seal: SealSummary,
    private readonly trustedKeys: string[] | undefined,
  ) {}

  async check(): Promise<PackVerification> {
    const { faults, seal } = this;
    const proofs: InclusionProof[] = [];
    for (const name of await this.namesIn(PACK.proofs, '.json')) {
      const proof = await this.checkProof(`${PACK.proofs}/${name}.json`);
      if (proof) proofs.push(proof);
    }
    proofs.sort((a, b) => a.index - b.index);
    if (proofs.length === 0) this.differs(PACK.proofs, 'is empty');

    const prompts = await this.namesIn(PACK.prompts, '.txt');
    for (const hash of prompts)
      if (!(await this.isGenuinePrompt(hash))) this.differs(promptPath(hash), 'is not the prompt with that hash');
    if (faults.length === 0) {
      const scope = JSON.parse(await this.read(PACK.scope)) as PackScope;
      if (!(await this.holds(PACK.events, eventLines(proofs.map(({ event }) => event)))))
        this.differs(PACK.events, 'does not list the proven events');
      if (!(await this.holds(PACK.report, reportOf(EVENT_CATALOGUE, scope, seal, proofs, new Set(prompts)))))
        this.differs(PACK.report, 'is not what this release of Muster writes for the proven events');
    }
    return { ok: faults.length === 0, events: proofs.length, seal, redactions: [...this.redactions.values()], faults };
  }

  differs(path: string, problem: string): void {
    this.faults.push({ code: 'changed', message: `${path} ${problem}.` });
  }

  private async checkProof(path: string): Promise<InclusionProof | undefined> {
    const proof = await readProof(join(this.folder, path));
    if (proof?.kind !== 'inclusion') {
      this.differs(path, 'is not the proof of an event');
      return undefined;
    }
    const { faults, redactions } = verifyProof(proof, { seal: this.seal, trustedKeys: this.trustedKeys });
    this.faults.push(...faults);
    for (const { id, eventIds, ...rest } of redactions)
      this.redactions.set(id, { id, ...rest, eventIds: [...(this.redactions.get(id)?.eventIds ?? []), ...eventIds] });
    return proof;
  }

  /** A redacted prompt has lost its hash, so it must be the text of the sealed event that was stored under that hash. */
  private async isGenuinePrompt(hash: string): Promise<boolean> {
    const text = await this.read(promptPath(hash));
    if (isPromptOf(hash, text) || isPromptOf(hash, withoutCarriageReturns(text))) return true;
    if (!(await this.namesIn(PACK.prompts, '.json')).includes(hash)) return false;
    const { type, stream = '', data } = (await this.checkProof(promptProofPath(hash)))?.event ?? {};
    return type === 'PrefixKept' && stream.endsWith(`:${hash}`) && this.holds(promptPath(hash), data?.prefix as string);
  }

  /** Git and some editors change line endings. */
  private async holds(path: string, text: string): Promise<boolean> {
    return withoutCarriageReturns(await this.read(path)) === withoutCarriageReturns(text);
  }

  private read(path: string): Promise<string> {
    return readFile(join(this.folder, path), 'utf8');
  }

  /** Leaves out hidden files, such as those that macOS adds to an archive. */
  private async namesIn(inner: string, extension: string): Promise<string[]> {
    const names = (await readdir(join(this.folder, inner)).catch(ignoreNotFound)) ?? [];
    return names.flatMap((name) =>
      name.endsWith(extension) && !name.startsWith('.') ? name.slice(0, -extension.length) : [],
    );
  }
}

function withoutCarriageReturns(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
