import { categoryOf, keyOfStream, type Envelope } from '@muster/domain';
import { eventHash, isEnvelope, REDACTIONS_CATEGORY } from '@muster/event-store';
import { isObject, pick } from '@muster/json';
import { sealedHashOf } from '../history/history';
import { leafHash, rootOf, withSubtree, type Edge } from '../merkle/merkle';
import { sealStream, type Seal, type SealSummary, type StreamHead } from '../seals/seal.events';
import { faultAt, Faults, notWhatWasSealed, signerFault, type ChainedEvent, type Fault } from './faults';
import { HeadSeals } from './head-seals';
import { RecentValues } from './recent-values';
import { RedactionChecker, type VerifiedRedaction } from './redaction-checker';

export interface Verification {
  ok: boolean;
  events: number;
  streams: number;
  /** The seal that the history was checked against. Later events are covered only by their hash chains. */
  seal: { id: string; time: string; events: number; keyId: string } | null;
  /** How many of the seals stored in the history were also checked. */
  recordedSeals: number;
  redactions: VerifiedRedaction[];
  /** At most the first 100 faults. */
  faults: Fault[];
}

export interface VerifierOptions {
  seal?: Seal;
  /** Who may have signed the seal and the redactions. If left out, the key inside the seal is trusted. */
  trustedKeys?: string[];
  /** Accepts a filtered export. Workspace-wide streams may then have gaps, and stored seals are not checked. */
  allowPartial?: boolean;
  /** Takes the events up to a seal as verified, and is given only those after it. */
  after?: { events: number; edge: Edge };
}

/** Checks a workspace's events, in order, against their hash chains, the stored seals and the caller's seal. */
export class HistoryVerifier {
  private readonly faults = new Faults();
  private readonly heads = new Map<string, StreamHead>();
  private readonly edges = new RecentValues<Edge>();
  private readonly headSeals: HeadSeals;
  private readonly redactions: RedactionChecker;
  private edge?: Edge;
  private edgeAtSeal?: Edge;
  private count = 0;
  private recordedSeals = 0;

  constructor(private readonly options: VerifierOptions = {}) {
    const { seal, trustedKeys, after } = options;
    this.headSeals = new HeadSeals(this.heads, seal?.root === undefined ? seal : undefined);
    this.redactions = new RedactionChecker(trustedKeys ?? (seal && [seal.publicKey]));
    if (seal) this.report(signerFault('seal', seal, trustedKeys));
    if (after) this.advanceTo(after.events, after.edge);
  }

  get root(): string {
    return rootOf(this.edge);
  }

  report(fault: Fault | undefined): void {
    this.faults.report(fault);
  }

  add(event: ChainedEvent, line?: number): void {
    const { stream, metadata, data } = event;
    if (!isEnvelope(metadata)) {
      const isText = typeof metadata === 'string';
      this.report(
        faultAt(event, isText ? 'unreadable' : 'changed', isText ? 'is no longer JSON' : 'has no envelope', line),
      );
      return;
    }
    this.report(this.contentFault(event, metadata, line));
    if (!this.checkChain(event, metadata, line)) return;
    this.report(this.headSeals.add(event, metadata.hash, line));
    if (isObject(data) && categoryOf(stream) === REDACTIONS_CATEGORY)
      this.report(this.redactions.addRedaction(data, this.count, line));
    if (isObject(data) && categoryOf(stream) === sealStream.category && !this.options.allowPartial)
      this.checkRecordedSeal(data as unknown as SealSummary, line);
    this.advanceTo(this.count + 1, withSubtree(this.edge, leafHash(sealedHashOf(event))));
  }

  finish(): Verification {
    const { seal } = this.options;
    if (seal?.root === undefined) {
      for (const fault of this.headSeals.faultsOfGiven(!this.faults.isEmpty)) this.report(fault);
    } else if (this.faults.isEmpty) this.checkRoot(seal, this.edgeAtSeal);
    for (const fault of this.redactions.faults) this.report(fault);
    return {
      ok: this.faults.isEmpty,
      events: this.count,
      streams: this.heads.size,
      seal: seal ? pick(seal, ['id', 'time', 'events', 'keyId']) : null,
      recordedSeals: this.recordedSeals,
      redactions: this.redactions.redactions,
      faults: this.faults.all,
    };
  }

  private advanceTo(count: number, edge: Edge): void {
    [this.count, this.edge] = [count, edge];
    this.edges.set(count, edge);
    if (count === this.options.seal?.events) this.edgeAtSeal = edge;
  }

  private contentFault(event: ChainedEvent, metadata: Envelope, line?: number): Fault | undefined {
    if (!isObject(event.data)) return faultAt(event, 'unreadable', 'is no longer a JSON object', line);
    const hash = eventHash({ ...event, metadata });
    if (hash === metadata.hash) return undefined;
    const fault = faultAt(event, 'changed', 'does not match its hash', line);
    return this.redactions.addMismatch(event, { sealedHash: metadata.hash, hash, fault }) ? undefined : fault;
  }

  /** Returns false for an event that its stream has already passed. */
  private checkChain(event: ChainedEvent, { hash, previousHash }: Envelope, line?: number): boolean {
    const { stream, revision } = event;
    const { allowPartial, after } = this.options;
    const previous = this.heads.get(stream);
    const due = (previous?.revision ?? -1) + 1;
    if (revision < due) {
      this.report(faultAt(event, 'reordered', `comes after revision ${due - 1}`, line));
      return false;
    }
    const mayFollowGap = (after && !previous) || (allowPartial && !keyOfStream(stream).includes(':'));
    if (revision > due && !mayFollowGap)
      this.report(faultAt(event, 'missing', `comes where revision ${due} is due: that one was removed or moved`, line));
    if (revision === due && previousHash !== (previous?.hash ?? null))
      this.report(
        faultAt(event, 'rewritten', 'is not chained to the event before it: one of the two was rewritten', line),
      );
    this.heads.set(stream, { stream, revision, hash });
    return true;
  }

  /** Every stored seal is checked, so that a later seal cannot hide the loss of events. */
  private checkRecordedSeal(summary: SealSummary, line?: number): void {
    // Any earlier fault would also fail this check.
    if (!this.faults.isEmpty) return;
    const seal = summary.root === undefined ? this.headSeals.withHeads(summary) : summary;
    const edge = this.edges.get(seal.events);
    const unsigned = signerFault('seal', seal);
    if (unsigned) this.report(unsigned);
    else if (seal.root !== undefined && (edge || seal.events > this.count)) this.checkRoot(seal, edge);
    else if (seal.root === undefined) for (const fault of this.headSeals.faultsOfRecorded(seal)) this.report(fault);
    for (const fault of this.faults.all) fault.line = line;
    if (edge) this.recordedSeals++;
  }

  private checkRoot(seal: Seal, edge: Edge | undefined): void {
    const lost = `The seal ${seal.id} of ${seal.time} covers ${seal.events} events, and ${seal.events - this.count} of them are gone.`;
    if (!edge) this.report({ code: 'cut', message: lost });
    else if (rootOf(edge) !== seal.root) this.report(notWhatWasSealed(seal));
    else this.redactions.addSeal(seal);
  }
}
