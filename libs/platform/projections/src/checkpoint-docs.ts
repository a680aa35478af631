import DataLoader from 'dataloader';
import type { Collection, Db } from 'mongodb';
import type { Progress } from './generation';

export interface CheckpointDoc extends Progress {
  _id: string;
  epoch: number;
  // Only the first partition's document has these.
  name?: string;
  version?: number;
  retired?: { id: string; at: Date }[];
}

/** The checkpoints of all projections. A process has dozens, so what it asks for in one turn is read with one query. */
export class CheckpointDocs {
  readonly collection: Collection<CheckpointDoc>;
  private readonly reads = new DataLoader((ids: readonly string[]) => this.readAll(ids), {
    cache: false,
    batchScheduleFn: setImmediate,
  });

  constructor(readonly db: Db) {
    this.collection = db.collection('projections');
  }

  read(ids: string[]): Promise<(CheckpointDoc | undefined)[]> {
    return Promise.all(ids.map((id) => this.reads.load(id)));
  }

  private async readAll(ids: readonly string[]): Promise<(CheckpointDoc | undefined)[]> {
    const docs = await this.collection.find({ _id: { $in: [...new Set(ids)] } }).toArray();
    const byId = new Map(docs.map((doc) => [doc._id, doc]));
    return ids.map((id) => byId.get(id));
  }
}
