import type { RecordedEvent } from '@muster/event-store';
import type { SealSummary, Signed } from '../seals/seal.events';
import { isSignedBy } from '../seals/signatures';

/** One fault often causes many more, and the first ones locate it. */
export const MAX_FAULTS = 100;

export interface Fault {
  code:
    | 'unreadable'
    | 'changed'
    | 'missing'
    | 'reordered'
    | 'rewritten'
    | 'inserted'
    // Sealed events are gone.
    | 'cut'
    // A whole stream is gone.
    | 'dropped'
    | 'bad_signature'
    | 'unknown_signer'
    | 'partial';
  message: string;
  stream?: string;
  revision?: number;
  line?: number;
}

export type ChainedEvent = Omit<RecordedEvent, 'position' | 'bytes'>;

export class Faults {
  readonly all: Fault[] = [];

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  report(fault: Fault | undefined): void {
    if (!fault || this.all.length >= MAX_FAULTS) return;
    if (!this.all.some(({ message, line }) => message === fault.message && line === fault.line)) this.all.push(fault);
  }
}

/** `problem` completes a sentence about the event. */
export function faultAt(
  { type, stream, revision }: ChainedEvent,
  code: Fault['code'],
  problem: string,
  line?: number,
): Fault {
  return { code, message: `${type} at revision ${revision} of ${stream} ${problem}.`, stream, revision, line };
}

/** Without `trustedKeys`, any key will do. */
export function signerFault(what: 'seal' | 'redaction', signed: Signed, trustedKeys?: string[]): Fault | undefined {
  if (!isSignedBy(signed, signed.publicKey))
    return { code: 'bad_signature', message: `The ${what} does not match its signature: it was changed.` };
  if (!trustedKeys || trustedKeys.some((key) => isSignedBy(signed, key))) return undefined;
  const message = `The ${what} is signed by the key ${signed.keyId}, which is not one of the trusted keys.`;
  return { code: 'unknown_signer', message };
}

export function notWhatWasSealed({ id, time, events }: SealSummary): Fault {
  return {
    code: 'rewritten',
    message: `The first ${events} events are not those that the seal ${id} of ${time} covers.`,
  };
}
