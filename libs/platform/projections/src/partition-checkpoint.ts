import type { ClientSession, UpdateFilter } from 'mongodb';
import type { CheckpointDoc } from './checkpoint-docs';
import { replacingLive, stillHas, type CheckpointStore } from './checkpoint-store';
import {
  emptyGeneration,
  FAILURE_OF,
  following,
  type Generation,
  type GenerationRole,
  type Progress,
} from './generation';
import { LeaseLost } from './lease';
import { isDuplicateKey } from './mongo';

/** One partition's checkpoint, for the holder of its lease. Every write is conditional on the lease's epoch. */
export class PartitionCheckpoint {
  private readonly id: string;

  constructor(
    private readonly store: CheckpointStore,
    private readonly partition: number,
    private readonly epoch: number,
  ) {
    this.id = store.partitionIds[partition] as string;
  }

  async claim(): Promise<void> {
    const { epoch, store } = this;
    await store.createIfMissing();
    const update = { $set: { epoch }, $setOnInsert: { live: emptyGeneration('') } };
    const { matchedCount, upsertedCount } = await store.docs
      .updateOne({ _id: this.id, epoch: { $lte: epoch } }, update, { upsert: this.partition > 0 })
      .catch((error: unknown) => {
        throw isDuplicateKey(error) ? new LeaseLost() : error;
      });
    if (matchedCount + upsertedCount === 0) throw new LeaseLost();
  }

  /** Also takes up the generations that the first partition has now. */
  async refresh(): Promise<Progress> {
    const docs = await this.store.readDocs();
    const [first, own] = [docs[0], docs[this.partition]];
    if (!first || own?.epoch !== this.epoch) throw new LeaseLost();
    const progress = following(first, own);
    if (progress.live.id !== own.live.id || progress.next?.id !== own.next?.id) {
      const unset = Object.entries(progress).flatMap(([field, value]) => (value ? [] : [[field, true] as const]));
      await this.update({}, { $set: progress, $unset: Object.fromEntries(unset) });
    }
    return progress;
  }

  async advance(role: GenerationRole, from: Generation, to: Generation, session?: ClientSession): Promise<void> {
    const expected = { [`${role}.id`]: from.id, [`${role}.events`]: from.events };
    await this.update(expected, { $set: { [role]: to } }, session);
  }

  /** For the first partition: points reads at the rebuilt generation, unless the rebuild was cancelled meanwhile. */
  async switchTo(rebuilt: Generation, progress: Progress): Promise<void> {
    await this.update(stillHas(progress), replacingLive(progress, rebuilt));
  }

  async setFailure(role: GenerationRole, { id }: Generation, failure?: string): Promise<void> {
    const field = FAILURE_OF[role];
    const update = failure === undefined ? { $unset: { [field]: true as const } } : { $set: { [field]: failure } };
    await this.update({ [`${role}.id`]: id }, update);
  }

  private async update(expected: object, update: UpdateFilter<CheckpointDoc>, session?: ClientSession): Promise<void> {
    const filter = { _id: this.id, epoch: this.epoch, ...expected };
    const { matchedCount } = await this.store.docs.updateOne(filter, update, { session });
    if (matchedCount === 0) throw new LeaseLost();
  }
}
