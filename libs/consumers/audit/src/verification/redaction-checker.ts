import { REDACTED } from '@muster/domain';
import { masksIn } from '@muster/event-store';
import type { TextRedacted } from '../redactions/redaction.events';
import type { Seal } from '../seals/seal.events';
import { signerFault, type ChainedEvent, type Fault } from './faults';

/** Events that do not match their hashes, and that a signed redaction accounts for. */
export interface VerifiedRedaction {
  id: string;
  time: string;
  /** The subject of the admin who asked for it. */
  by: string;
  reason: string;
  eventIds: string[];
}

interface Masked {
  sealedHash: string;
  hash: string;
  fault: Fault;
}

/** A masked event comes before its redaction, so it is a fault only if none turns up. */
export class RedactionChecker {
  private readonly masked = new Map<string, Masked & { isAccountedFor?: boolean }>();
  private readonly verified = new Map<string, VerifiedRedaction>();
  private untrusted: { index: number; fault: Fault }[] = [];

  constructor(private readonly trustedKeys: string[] | undefined) {}

  get redactions(): VerifiedRedaction[] {
    return [...this.verified.values()];
  }

  get faults(): Fault[] {
    const unexplained = [...this.masked.values()].filter(({ isAccountedFor }) => !isAccountedFor);
    return [...this.untrusted, ...unexplained].map(({ fault }) => fault);
  }

  /** Takes an event that does not match its hash. Returns false if it shows no sign of having been masked. */
  addMismatch(event: ChainedEvent, masked: Masked): boolean {
    if (this.masked.has(event.id) || !JSON.stringify(event).includes(REDACTED)) return false;
    this.masked.set(event.id, masked);
    return true;
  }

  /** `index` is its place in the history. */
  addRedaction(data: object, index: number, line?: number): Fault | undefined {
    const redaction = data as TextRedacted;
    const fault = signerFault('redaction', redaction, this.trustedKeys);
    if (fault?.code === 'bad_signature') return { ...fault, line };
    if (fault) this.untrusted.push({ index, fault: { ...fault, line } });

    const { id, time, by, reason } = redaction;
    const listed = this.verified.get(id) ?? { id, time, by, reason, eventIds: [] };
    for (const { eventId, hash, maskedHash } of masksIn(data)) {
      const masked = this.masked.get(eventId);
      if (masked?.sealedHash !== hash) continue;
      masked.isAccountedFor ||= masked.hash === maskedHash;
      listed.eventIds.push(eventId);
    }
    if (listed.eventIds.length > 0) this.verified.set(id, listed);
    return undefined;
  }

  /** Muster seals over no redaction that it does not trust. So one stays good after its own key was dropped. */
  addSeal(seal: Seal): void {
    if (this.untrusted.length > 0 && !signerFault('seal', seal, this.trustedKeys))
      this.untrusted = this.untrusted.filter(({ index }) => index >= seal.events);
  }
}
