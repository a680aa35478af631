import { canonicalJson, sha256 } from '@muster/json';
import type { InclusionProof } from '../verification/proof';

/** What was asked for. No proof covers it. */
export interface PackScope {
  agent: string;
  from: string | null;
  to: string | null;
}

export const PACK = {
  report: 'report.html',
  events: 'events.ndjson',
  scope: 'scope.json',
  seal: 'seal.json',
  proofs: 'proofs',
  prompts: 'prompts',
} as const;

export type ProvenEvent = InclusionProof['event'];

export function promptPath(hash: string): string {
  return `${PACK.prompts}/${hash}.txt`;
}

/** Only a redacted prompt has one. */
export function promptProofPath(hash: string): string {
  return `${PACK.prompts}/${hash}.json`;
}

export function eventLines(events: ProvenEvent[]): string {
  return events.map((event) => `${canonicalJson(event)}\n`).join('');
}

/** A run's event has its prompt's hash, so a prompt that has not been redacted needs no proof of its own. */
export function isPromptOf(hash: string, prompt: string): boolean {
  return sha256(prompt) === hash;
}
