import { randomUUID } from 'node:crypto';
import type { Collection, Db, Document } from 'mongodb';
import { isDuplicateKey } from './mongo';

/** A holder that has not renewed for this long is replaced. */
export const LEASE_MS = 3_000;

interface LeaseDoc {
  _id: string;
  holder: string;
  /** Rises with each takeover. Commits are conditional on it. */
  epoch: number;
  expiresAt: Date;
  /** The session in which the holder runs its transactions. */
  session: Document | null;
}

/** The right to run one projector or duty. Expiry goes by MongoDB's clock, so the processes' clocks do not matter. */
export class Lease {
  private readonly holder = randomUUID();
  private readonly leases: Collection<LeaseDoc>;

  constructor(
    private readonly db: Db,
    private readonly name: string,
  ) {
    this.leases = db.collection('leases');
  }

  /** The new epoch, or undefined while another process holds the lease. */
  async acquire(session: Document): Promise<number | undefined> {
    const fresh = { holder: this.holder, epoch: 0, expiresAt: new Date(0), session: null };
    await this.leases
      .updateOne({ _id: this.name }, { $setOnInsert: fresh }, { upsert: true })
      .catch((error: unknown) => {
        if (!isDuplicateKey(error)) throw error;
      });
    const previous = await this.leases.findOneAndUpdate(
      { _id: this.name, $or: [{ holder: this.holder }, { $expr: { $lt: ['$expiresAt', '$$NOW'] } }] },
      [
        {
          $set: {
            holder: this.holder,
            epoch: { $add: ['$epoch', 1] },
            session: { $literal: session },
            ...PROLONGED,
          },
        },
      ],
    );
    if (!previous) return undefined;

    // A holder that died or froze inside a transaction would keep its locks for a minute.
    if (previous.session) await this.db.admin().command({ killSessions: [previous.session] });
    return previous.epoch + 1;
  }

  /** False when the lease has passed to another process. */
  async renew(epoch: number): Promise<boolean> {
    const held = { _id: this.name, holder: this.holder, epoch };
    return (await this.leases.updateOne(held, [{ $set: PROLONGED }])).matchedCount === 1;
  }

  async release(epoch: number): Promise<void> {
    const held = { _id: this.name, holder: this.holder, epoch };
    await this.leases.updateOne(held, [{ $set: { expiresAt: { $subtract: ['$$NOW', 1] }, session: null } }]);
  }

  async isUnheldFor(ms: number): Promise<boolean> {
    const recent = { _id: this.name, $expr: { $gt: ['$expiresAt', { $subtract: ['$$NOW', ms] }] } };
    return (await this.leases.countDocuments(recent)) === 0;
  }
}

const PROLONGED = { expiresAt: { $add: ['$$NOW', LEASE_MS] } };
