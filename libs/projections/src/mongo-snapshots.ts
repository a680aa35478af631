import { Snapshots, type Snapshot } from '@muster/event-log';
import type { Log } from '@muster/kernel';
import type { Collection, Db } from 'mongodb';
import { bounded } from './mongo';

/** Past this, folding from the log is the quicker way. */
const LOAD_TIMEOUT_MS = 300;

export class MongoSnapshots extends Snapshots {
  private readonly snapshots: Collection<Snapshot & { _id: string; version: number }>;

  constructor(
    db: Db,
    private readonly logger: Log,
  ) {
    super();
    this.snapshots = db.collection('snapshots');
  }

  async load(stream: string, version: number): Promise<Snapshot | undefined> {
    const finding = this.snapshots.findOne({ _id: stream, version });
    try {
      return (await bounded(finding, LOAD_TIMEOUT_MS)) ?? undefined;
    } catch (error) {
      this.logger.debug({ err: error, stream }, 'could not load a snapshot');
      return undefined;
    }
  }

  save(stream: string, version: number, snapshot: Snapshot): void {
    this.snapshots
      .replaceOne({ _id: stream }, { ...snapshot, version }, { upsert: true, writeConcern: { w: 1 } })
      .catch((error: unknown) => this.logger.debug({ err: error, stream }, 'could not save a snapshot'));
  }
}
