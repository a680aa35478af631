import type { LogSubscription } from '@muster/event-store';
import type { Collection, Db } from 'mongodb';
import type { CheckpointDoc, CheckpointDocs } from './checkpoint-docs';
import { bulkLoadEnd, following, newGeneration, type Generation, type Partitions, type Progress } from './generation';
import { isDuplicateKey, withMongoTimeout } from './mongo';
import type { AnyProjection, DocumentWithId } from './projection';

/** A projection's generations and their collections. Each partition moves its own `PartitionCheckpoint`. */
export class CheckpointStore {
  readonly id: string;
  /** By partition: the id of its checkpoint, which is also the name of its lease. */
  readonly partitionIds: string[];
  readonly db: Db;
  readonly docs: Collection<CheckpointDoc>;
  private creating?: Promise<void>;

  constructor(
    private readonly all: CheckpointDocs,
    readonly projection: Pick<AnyProjection, 'name' | 'version' | 'indexes'>,
    partitions: number,
    private readonly subscription: LogSubscription,
  ) {
    // The number of partitions is in the id, so that another number builds beside this one, as a version does.
    this.id = `${projection.name}.v${projection.version}${partitions > 1 ? `p${partitions}` : ''}`;
    this.partitionIds = Array.from({ length: partitions }, (_, index) => (index ? `${this.id}/${index}` : this.id));
    this.db = all.db;
    this.docs = all.collection;
  }

  /** By partition. */
  readDocs(): Promise<(CheckpointDoc | undefined)[]> {
    return this.all.read(this.partitionIds);
  }

  async read(): Promise<Partitions | undefined> {
    const [first, ...others] = await this.readDocs();
    return first && [first, ...others.map((own) => following(first, own))];
  }

  collections(generation: string): Record<string, Collection<DocumentWithId>> {
    const names = Object.keys(this.projection.indexes);
    return Object.fromEntries(names.map((name) => [name, this.db.collection(`${this.id}.${generation}.${name}`)]));
  }

  /** Partitions that start together share the work, which includes a read of the log. */
  createIfMissing(): Promise<void> {
    return (this.creating ??= withMongoTimeout(this.create()).finally(() => (this.creating = undefined)));
  }

  async requestRebuild(): Promise<void> {
    const next = await this.newGeneration();
    await this.docs.updateOne({ _id: this.id, next: { $exists: false } }, { $set: { next } });
  }

  async cancelRebuild(): Promise<void> {
    await this.docs.updateOne({ _id: this.id }, { $unset: { next: true, rebuildFailure: true } });
  }

  /** Begins a rebuild in place of any that is running, unless another partition has just done so. */
  async restartRebuild(seen: Progress): Promise<void> {
    const update = { $set: { next: await this.newGeneration() }, $unset: { rebuildFailure: true } } as const;
    await this.docs.updateOne({ _id: this.id, ...stillHas(seen) }, update);
  }

  /** Points reads at an empty generation, unless another partition has just done so. */
  async startOver(seen: Progress): Promise<void> {
    await this.docs.updateOne({ _id: this.id, ...stillHas(seen) }, replacingLive(seen, await this.newGeneration()));
  }

  private async create(): Promise<void> {
    if (await this.docs.findOne({ _id: this.id })) return;
    const { name, version } = this.projection;
    const doc = { _id: this.id, name, version, epoch: 0, live: await this.newGeneration(), retired: [] };
    await this.docs.insertOne(doc).catch((error: unknown) => {
      if (!isDuplicateKey(error)) throw error;
    });
  }

  private async newGeneration(): Promise<Generation> {
    const hasCollections = Object.keys(this.projection.indexes).length > 0;
    return newGeneration(hasCollections ? await bulkLoadEnd(this.subscription) : undefined);
  }
}

/** The condition that nobody has begun, cancelled or finished a rebuild meanwhile. */
export function stillHas({ live, next }: Progress): object {
  return { 'live.id': live.id, 'next.id': next?.id ?? { $exists: false } };
}

export function replacingLive({ live: old }: Progress, live: Generation): object {
  return {
    $set: { live },
    $unset: { next: true, failure: true, rebuildFailure: true },
    $push: { retired: { id: old.id, at: new Date() } },
  };
}
