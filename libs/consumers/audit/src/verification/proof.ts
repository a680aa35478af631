import { eventHash, isEnvelope } from '@muster/event-store';
import { sameJson, type JsonObject } from '@muster/json';
import { sealedHashOf } from '../history/history';
import { provesConsistency, provesInclusion, type TreeHead } from '../merkle/merkle';
import type { TextRedacted } from '../redactions/redaction.events';
import type { SealSummary } from '../seals/seal.events';
import { faultAt, Faults, signerFault, type ChainedEvent, type Fault } from './faults';
import type { VerifierOptions } from './history-verifier';
import { RedactionChecker, type VerifiedRedaction } from './redaction-checker';

/** Shows that one event is among those that a seal covers. */
export interface InclusionProof {
  kind: 'inclusion';
  seal: SealSummary;
  /** The event's place among the workspace's events, from 0. */
  index: number;
  /** As in RFC 9162, section 2.1.3. */
  path: string[];
  event: { id: string; stream: string; revision: number; type: string; data: JsonObject; metadata: JsonObject };
  /** The signed redactions that masked the event. */
  redactions: TextRedacted[];
}

/** Shows that a later seal covers all that an earlier one does, unchanged. */
export interface ConsistencyProof {
  kind: 'consistency';
  from: SealSummary;
  to: SealSummary;
  /** As in RFC 9162, section 2.1.4. */
  path: string[];
}

export type Proof = InclusionProof | ConsistencyProof;

export interface ProofVerification {
  ok: boolean;
  redactions: VerifiedRedaction[];
  faults: Fault[];
}

export function treeHeadOf({ events, root = '' }: SealSummary): TreeHead {
  return { size: events, root };
}

/** `seal` is one that was kept elsewhere, which the proof must be about. */
export function verifyProof(
  proof: Proof,
  { seal: kept, trustedKeys }: Pick<VerifierOptions, 'seal' | 'trustedKeys'> = {},
): ProofVerification {
  const faults = new Faults();
  const seals = proof.kind === 'inclusion' ? [proof.seal] : [proof.from, proof.to];
  const keys = trustedKeys ?? [(kept ?? seals[0])?.publicKey ?? ''];
  for (const seal of seals) faults.report(signerFault('seal', seal, keys));
  if (kept && !seals.some((seal) => sameJson(seal, kept)))
    faults.report({ code: 'rewritten', message: `The proof is not about the seal ${kept.id}.` });

  const redactions = new RedactionChecker(keys);
  if (proof.kind === 'inclusion') checkInclusion(proof, faults, redactions);
  else if (
    proof.from.workspaceId !== proof.to.workspaceId ||
    !provesConsistency(treeHeadOf(proof.from), proof.path, treeHeadOf(proof.to))
  )
    faults.report({ code: 'rewritten', message: `The seal ${proof.to.id} does not extend the seal ${proof.from.id}.` });
  return { ok: faults.isEmpty, redactions: redactions.redactions, faults: faults.all };
}

function checkInclusion(proof: InclusionProof, faults: Faults, redactions: RedactionChecker): void {
  const { seal, index, path, event } = proof;
  const { metadata } = event as ChainedEvent;
  if (!isEnvelope(metadata)) {
    faults.report(faultAt(event, 'changed', 'has no envelope'));
    return;
  }
  const [hash, fault] = [eventHash({ ...event, metadata }), faultAt(event, 'changed', 'does not match its hash')];
  if (hash !== metadata.hash && !redactions.addMismatch(event, { sealedHash: metadata.hash, hash, fault }))
    faults.report(fault);
  for (const redaction of proof.redactions) faults.report(redactions.addRedaction(redaction, Infinity));
  for (const each of redactions.faults) faults.report(each);
  if (!provesInclusion(sealedHashOf(event), index, path, treeHeadOf(seal)))
    faults.report(faultAt(event, 'rewritten', `is not among the events that the seal ${seal.id} covers`));
}
