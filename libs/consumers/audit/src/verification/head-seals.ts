import { createHash } from 'node:crypto';
import { categoryOf, keyOfStream } from '@muster/domain';
import { isObject } from '@muster/json';
import { sealHeadsStream, type Seal, type SealSummary, type StreamHead } from '../seals/seal.events';
import { faultAt, MAX_FAULTS, notWhatWasSealed, type ChainedEvent, type Fault } from './faults';
import { RecentValues } from './recent-values';

/** Checks the seals of 0.1.0, which sign the last event of every stream, and a hash of the order of all events. */
export class HeadSeals {
  private readonly order = createHash('sha256');
  private readonly orderHashes = new RecentValues<string>();
  private readonly listed = new Map<string, StreamHead[]>();
  private readonly givenHeads: ReadonlyMap<string, StreamHead>;
  private readonly heldBack: Fault[] = [];
  private orderHashAtGiven?: string;
  private firstInsertion?: Fault;
  private count = 0;

  constructor(
    private readonly seenHeads: ReadonlyMap<string, StreamHead>,
    private readonly given?: Seal,
  ) {
    this.givenHeads = new Map(given?.heads?.map((head) => [head.stream, head]));
  }

  add(event: ChainedEvent, hash: string, line: number | undefined): Fault | undefined {
    const { stream, revision, data } = event;
    const orderHash = this.order.update(hash).copy().digest('hex');
    this.orderHashes.set(++this.count, orderHash);
    if (categoryOf(stream) === sealHeadsStream.category && isObject(data) && Array.isArray(data.heads)) {
      const id = keyOfStream(stream).split(':')[1] ?? '';
      this.listed.set(id, [
        ...(this.listed.get(id) ?? []),
        ...(data.heads.filter(isObject) as unknown as StreamHead[]),
      ]);
    }
    if (!this.given) return undefined;

    const head = this.givenHeads.get(stream);
    if (this.count === this.given.events) this.orderHashAtGiven = orderHash;
    if (this.count <= this.given.events && revision > (head?.revision ?? -1))
      this.firstInsertion ??= faultAt(
        event,
        'inserted',
        'stands among the sealed events, and is not one of them',
        line,
      );
    if (head?.revision !== revision || head.hash === hash) return undefined;
    return faultAt(event, 'rewritten', 'is not what was sealed: the stream was rewritten at or before it', line);
  }

  /** A recorded seal's heads are in events of their own, just before it. */
  withHeads(summary: SealSummary): Seal {
    const heads = this.listed.get(summary.id) ?? [];
    this.listed.delete(summary.id);
    return { ...summary, heads };
  }

  /** A given seal names a fault more exactly, so a recorded one then speaks only if the given one finds nothing. */
  faultsOfRecorded(seal: Seal): Fault[] {
    const faults = this.compareWith(seal);
    if (!this.given) return faults;
    if (this.heldBack.length === 0) this.heldBack.push(...faults.slice(0, MAX_FAULTS));
    return [];
  }

  private compareWith(seal: Seal): Fault[] {
    const faults = (seal.heads ?? []).flatMap((head) => {
      const { stream, revision } = head;
      const seen = this.seenHeads.get(stream);
      if (seen?.revision !== revision || seen.hash === head.hash) return this.shortfall(head);
      return {
        code: 'rewritten' as const,
        message: `${stream} is not what was sealed at revision ${revision}.`,
        stream,
        revision,
      };
    });
    const orderHash = this.orderHashes.get(seal.events) ?? seal.orderHash;
    return faults.length > 0 || orderHash === seal.orderHash ? faults : [notWhatWasSealed(seal)];
  }

  /** The order counts only if nothing else is wrong, since any other fault also breaks it. */
  faultsOfGiven(hasOtherFaults: boolean): Fault[] {
    const faults = [...this.givenHeads.values()].flatMap((head) => this.shortfall(head));
    if (faults.length > 0 || hasOtherFaults) return faults;
    if (this.orderHashAtGiven === this.given?.orderHash) return this.heldBack;
    const message = 'Events of different streams are not in the order in which they were sealed.';
    return [this.firstInsertion ?? { code: 'reordered', message }];
  }

  private shortfall({ stream, revision }: StreamHead): Fault[] {
    const reached = this.seenHeads.get(stream)?.revision;
    if (reached === undefined)
      return [{ code: 'dropped', message: `${stream} was sealed, and is gone.`, stream, revision: 0 }];
    const message = `${stream} ends at revision ${reached}, and was sealed at revision ${revision}.`;
    return reached < revision ? [{ code: 'cut', message, stream, revision: reached + 1 }] : [];
  }
}
