import { Unavailable } from '@muster/domain';
import type { IndexDescription } from 'mongodb';
import type { CheckpointStore } from './checkpoint-store';
import type { Generation } from './generation';
import { withMongoTimeout } from './mongo';
import type { Index } from './projection';

/** Longer than the client's own time-out, which normally ends the call. */
const MAX_CALL_MS = 60_000;

interface Build {
  isDone: boolean;
  error?: Error;
}

/** Creates a generation's collections and indexes. */
export class IndexBuilder {
  private readonly builds = new Map<string, Build>();

  constructor(private readonly checkpoints: CheckpointStore) {}

  /** A generation that is being loaded gets only its collections, which partitions cannot create side by side. */
  async open({ id, loadUpTo }: Generation): Promise<void> {
    await this.create(id, loadUpTo === undefined);
  }

  /** Begins to build the indexes, which can take minutes, and says whether they are there. Throws if that failed. */
  areBuilt({ id }: Generation): boolean {
    const build = this.builds.get(id) ?? this.begin(id);
    if (build.error === undefined) return build.isDone;
    this.builds.delete(id);
    throw build.error;
  }

  private begin(id: string): Build {
    const build: Build = { isDone: false };
    this.builds.set(id, build);
    withMongoTimeout(this.create(id, true), MAX_CALL_MS).then(
      () => (build.isDone = true),
      (error: unknown) => {
        // A long build outlasts the call. MongoDB goes on with it, and the next call waits for the same build.
        if (error instanceof Unavailable) this.builds.delete(id);
        else build.error = error as Error;
      },
    );
    return build;
  }

  private async create(id: string, withIndexes: boolean): Promise<void> {
    const { projection } = this.checkpoints;
    const creations = Object.entries(this.checkpoints.collections(id)).map(([name, collection]) => {
      const indexes: Index[] = [{ _id: 1 }, ...(withIndexes ? (projection.indexes[name] ?? []) : [])];
      return collection.createIndexes(indexes.map(describe));
    });
    await Promise.all(creations);
  }
}

function describe(index: Index): IndexDescription {
  return Array.isArray(index) ? { key: index[0], partialFilterExpression: index[1].where } : { key: index };
}
