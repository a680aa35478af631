import { createHash } from 'node:crypto';
import { hashOf, isEnvelope, type RecordedEvent } from '@muster/event-log';
import type { Seal, StreamHead } from '../domain/seal';
import { isSignedBy } from './seal-keys';

/** One fault often brings many more, and the first ones name the place. */
const MAX_FAULTS = 100;

export type Link = Omit<RecordedEvent, 'position' | 'bytes'>;

export interface Fault {
  code:
    | 'unreadable'
    | 'changed'
    | 'missing'
    | 'reordered'
    | 'rewritten'
    | 'inserted'
    | 'cut'
    | 'dropped'
    | 'bad_signature'
    | 'unknown_signer';
  message: string;
  stream?: string;
  revision?: number;
  /** Of the export, when one is checked. */
  line?: number;
}

export interface Verification {
  ok: boolean;
  events: number;
  streams: number;
  /** The seal that the history was held to. Events past its count are covered by their chains alone. */
  seal: { id: string; time: string; events: number; keyId: string } | null;
  /** The first 100. */
  faults: Fault[];
}

/** Checks a workspace's events, given in order, against their hash chains and a seal. It keeps only the heads. */
export class Verifier {
  private readonly found = new Map<string, StreamHead>();
  private readonly sealed: ReadonlyMap<string, StreamHead>;
  private readonly order = createHash('sha256');
  private readonly faults: Fault[] = [];
  private events = 0;
  private firstInserted?: Fault;

  /** Without `trustedKeys`, the seal's own key is taken at its word. */
  constructor(
    private readonly seal?: Seal,
    trustedKeys?: string[],
  ) {
    this.sealed = new Map(seal?.heads.map((head) => [head.stream, head]));
    if (seal) this.checkSigner(seal, trustedKeys);
  }

  get heads(): StreamHead[] {
    return [...this.found.values()];
  }

  get orderHash(): string {
    return this.order.copy().digest('hex');
  }

  report(fault: Fault): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push(fault);
  }

  add(event: Link, line?: number): void {
    const { stream, revision, metadata } = event;
    const fault = (code: Fault['code'], says: string): Fault => {
      const message = `${event.type} at revision ${revision} of ${stream} ${says}.`;
      return { code, message, stream, revision, line };
    };
    if (!isEnvelope(metadata)) {
      this.report(fault('changed', 'has no envelope'));
      return;
    }
    const { hash, previousHash } = metadata;
    if (hashOf({ ...event, metadata }) !== hash) this.report(fault('changed', 'does not match its hash'));

    const previous = this.found.get(stream);
    const due = (previous?.revision ?? -1) + 1;
    if (revision < due) {
      this.report(fault('reordered', `comes after revision ${due - 1}`));
      return;
    }
    if (revision > due)
      this.report(fault('missing', `comes where revision ${due} is due: that one was removed or moved`));
    else if (previousHash !== (previous?.hash ?? null))
      this.report(fault('rewritten', 'is not chained to the event before it: one of the two was rewritten'));
    this.found.set(stream, { stream, revision, hash });

    const head = this.sealed.get(stream);
    if (head?.revision === revision && head.hash !== hash)
      this.report(fault('rewritten', 'is not what was sealed: the stream was rewritten at or before it'));
    if (++this.events > (this.seal?.events ?? Infinity)) return;
    this.order.update(hash);
    if (this.seal && revision > (head?.revision ?? -1))
      this.firstInserted ??= fault('inserted', 'stands among the sealed events, and is not one of them');
  }

  finish(): Verification {
    const { seal, faults, events } = this;
    for (const head of this.sealed.values()) this.checkReached(head);
    // Any other fault disturbs the order too, and says more.
    if (seal && faults.length === 0 && this.orderHash !== seal.orderHash) {
      const message = 'Events of different streams are not in the order in which they were sealed.';
      this.report(this.firstInserted ?? { code: 'reordered', message });
    }
    return {
      ok: faults.length === 0,
      events,
      streams: this.found.size,
      seal: seal ? { id: seal.id, time: seal.time, events: seal.events, keyId: seal.keyId } : null,
      faults,
    };
  }

  private checkSigner(seal: Seal, trustedKeys?: string[]): void {
    if (!isSignedBy(seal, seal.publicKey)) {
      this.report({
        code: 'bad_signature',
        message: 'The seal does not match its signature: it was changed.',
      });
    } else if (trustedKeys?.some((key) => isSignedBy(seal, key)) === false) {
      const message = `The seal is signed by the key ${seal.keyId}, which is not one of the trusted keys.`;
      this.report({ code: 'unknown_signer', message });
    }
  }

  private checkReached({ stream, revision }: StreamHead): void {
    const reached = this.found.get(stream)?.revision;
    if (reached === undefined) {
      this.report({ code: 'dropped', message: `${stream} was sealed, and is gone.`, stream, revision: 0 });
    } else if (reached < revision) {
      const message = `${stream} ends at revision ${reached}, and was sealed at revision ${revision}.`;
      this.report({ code: 'cut', message, stream, revision: reached + 1 });
    }
  }
}
