import { randomUUID } from 'node:crypto';
import type { EventAddress } from '@muster/event-store';
import DataLoader from 'dataloader';
import { MongoServerError, type Collection, type Db, type Document } from 'mongodb';
import { LEASE_MS, type Lease } from './lease';
import { isDuplicateKey } from './mongo';

/** Standby processes keep re-reading these events, so only the latest few are kept. */
const MAX_UNREADABLE = 3;

/** A process has dozens of leases to watch or renew. What it asks within this time is sent as one command. */
const GATHER_MS = 5;

const GATHERED = { cache: false, batchScheduleFn: (send: () => void): unknown => setTimeout(send, GATHER_MS) };

const NEW_EXPIRY = { expiresAt: { $add: ['$$NOW', LEASE_MS] } };

interface LeaseDoc extends Omit<Lease, 'isExpired'> {
  expiresAt: Date;
  session: Document | null;
  /** The process that asked for it, and has the first claim once it is free. */
  wantedBy?: string;
}

type Held = Pick<Lease, '_id' | 'epoch'>;

/** One process's dealings with the leases. They expire by MongoDB's clock, so clock skew does not matter. */
export class Leases {
  readonly holder = randomUUID();
  private readonly docs: Collection<LeaseDoc>;
  private readonly reads = new DataLoader((names: readonly string[]) => this.readAll(names), GATHERED);
  private readonly renewals = new DataLoader((held: readonly Held[]) => this.renewAll(held), GATHERED);

  constructor(private readonly db: Db) {
    this.docs = db.collection('leases');
  }

  read(name: string): Promise<Lease | undefined> {
    return this.reads.load(name);
  }

  async acquire(_id: string, session: Document): Promise<number | undefined> {
    const { holder } = this;
    const fresh = { holder, epoch: 0, expiresAt: new Date(0), session: null };
    await this.docs.updateOne({ _id }, { $setOnInsert: fresh }, { upsert: true }).catch((error: unknown) => {
      if (!isDuplicateKey(error)) throw error;
    });
    const isFree = { $or: [{ holder }, expiredFor(0)] };
    const isUnclaimed = { $or: [{ isWanted: { $ne: true } }, { wantedBy: holder }, expiredFor(LEASE_MS)] };
    const taken = { holder, epoch: { $add: ['$epoch', 1] }, session: { $literal: session }, ...NEW_EXPIRY };
    const previous = await this.docs.findOneAndUpdate({ _id, $and: [isFree, isUnclaimed] }, [
      { $set: { ...taken, unreadable: [], isWanted: false } },
    ]);
    if (!previous) return undefined;

    if (previous.session) await this.kill(previous.session);
    return previous.epoch + 1;
  }

  renew(_id: string, epoch: number): Promise<boolean> {
    return this.renewals.load({ _id, epoch });
  }

  async reportUnreadable(_id: string, epoch: number, event: EventAddress): Promise<void> {
    await this.docs.updateOne(
      { _id, epoch, unreadable: { $ne: event } },
      { $push: { unreadable: { $each: [event], $slice: -MAX_UNREADABLE } } },
    );
  }

  /** Asks the holder to hand over. */
  async request({ _id, epoch }: Held): Promise<void> {
    const wanted = { isWanted: true, wantedBy: this.holder };
    await this.docs.updateOne({ _id, epoch, isWanted: { $ne: true } }, { $set: wanted });
  }

  async release(_id: string, epoch: number): Promise<void> {
    const released = { expiresAt: { $subtract: ['$$NOW', 1] }, session: null };
    await this.docs.updateOne({ _id, holder: this.holder, epoch }, [{ $set: released }]);
  }

  async isUnheldFor(_id: string, ms: number): Promise<boolean> {
    return (await this.docs.countDocuments({ _id, $nor: [expiredFor(ms)] })) === 0;
  }

  private async readAll(names: readonly string[]): Promise<(Lease | undefined)[]> {
    const pipeline = [{ $match: { _id: { $in: [...new Set(names)] } } }, { $set: { isExpired: expiredFor(0).$expr } }];
    const leases = await this.docs.aggregate<Lease>(pipeline).toArray();
    return names.map((name) => leases.find(({ _id }) => _id === name));
  }

  private async renewAll(held: readonly Held[]): Promise<boolean[]> {
    const stillHeld = { $or: [...held], holder: this.holder, isWanted: { $ne: true } };
    const { matchedCount } = await this.docs.updateMany(stillHeld, [{ $set: NEW_EXPIRY }]);
    const renewed = matchedCount === held.length ? held : await this.docs.find(stillHeld).toArray();
    return held.map(({ _id, epoch }) => renewed.some((lease) => lease._id === _id && lease.epoch === epoch));
  }

  /**
   * Frees the locks of a dead holder's transaction, which otherwise last a minute. Some hosts, such as shared Atlas,
   * refuse.
   */
  private async kill(session: Document): Promise<void> {
    try {
      await this.db.admin().command({ killSessions: [session] });
    } catch (error) {
      if (!(error instanceof MongoServerError)) throw error;
    }
  }
}

function expiredFor(ms: number): { $expr: Document } {
  return { $expr: { $lt: ['$expiresAt', { $subtract: ['$$NOW', ms] }] } };
}
