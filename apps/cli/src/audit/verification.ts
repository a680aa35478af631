import type { Proof, ProofVerification } from '@muster/audit';
import type { Schemas } from '@muster/client';
import { EXIT } from '../failure';
import { count } from '../output/format';
import { show } from '../output/terminal';
import type { PackVerification } from './evidence/verify-pack';

type Verification = Schemas['Verification'];

const MAX_LISTED = 20;

export function printVerification(result: Verification, signerNote: string, isJson: boolean): Promise<void> {
  if (!result.ok) process.exitCode = EXIT.failed;
  return show(isJson, result, result.ok ? successLines(result, signerNote) : failureLines(result));
}

export function printProofVerification(
  proof: Proof,
  result: ProofVerification,
  signerNote: string,
  isJson: boolean,
): Promise<void> {
  if (!result.ok) process.exitCode = EXIT.failed;
  const proven =
    proof.kind === 'inclusion'
      ? `OK: ${proof.event.type} ${proof.event.id} is event ${proof.index + 1} of the ${sealedBy(proof.seal)}.`
      : `OK: the ${sealedBy(proof.to)}, start with the ${proof.from.events} that were sealed at ${proof.from.time}.`;
  const lines = result.ok ? [proven, signerNote, ...redactionLines(result)] : failureLines(result, 'a valid proof');
  return show(isJson, result, lines);
}

export function printPackVerification(result: PackVerification, signerNote: string, isJson: boolean): Promise<void> {
  if (!result.ok) process.exitCode = EXIT.failed;
  const proven = `OK: the report follows from ${count(result.events, 'event')}, each among the ${sealedBy(result.seal)}.`;
  const lines = result.ok
    ? [proven, signerNote, ...redactionLines(result)]
    : failureLines(result, 'an intact evidence pack');
  return show(isJson, result, lines);
}

function sealedBy({ events, time, keyId }: Pick<Schemas['Seal'], 'events' | 'time' | 'keyId'>): string {
  return `${events} that were sealed at ${time}, with the key ${keyId}`;
}

function successLines(result: Verification, signerNote: string): string[] {
  const { events, streams, seal } = result;
  return [
    `OK: the chains of ${events} events in ${streams} streams are intact.`,
    ...(seal
      ? [`The first ${seal.events} are those that were sealed at ${seal.time}, with the key ${seal.keyId}.`, signerNote]
      : ['Without --seal, a cut tail, a dropped stream or a rewritten chain can go unseen.']),
    ...redactionLines(result),
  ];
}

function redactionLines({ redactions }: Pick<Verification, 'redactions'>): string[] {
  return redactions.flatMap(({ by, time, reason, eventIds }) => [
    `${by} redacted a text in ${count(eventIds.length, 'event')} at ${time}: ${reason}`,
    ...eventIds.slice(0, MAX_LISTED).map((id) => `  ${id}`),
    ...(eventIds.length > MAX_LISTED ? ['  --json lists the rest.'] : []),
  ]);
}

export function failureLines(
  { faults }: Pick<Verification, 'faults'>,
  what = 'an intact, unfiltered history',
): string[] {
  return [
    `FAILED: this is not ${what}.`,
    ...faults.map(({ line, code, message }) => `${line === undefined ? '' : `line ${line}: `}${code}: ${message}`),
    ...(faults.some(({ code }) => code === 'partial') ? ['To use what it does hold, add --allow-partial.'] : []),
  ];
}
