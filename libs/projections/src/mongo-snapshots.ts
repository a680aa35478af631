import { Snapshots, type Snapshot } from '@muster/event-log';
import type { Log } from '@muster/kernel';
import type { Collection, Db } from 'mongodb';
import { bounded } from './mongo';

/** Past this, folding from the log is the quicker way. */
const LOAD_TIMEOUT_MS = 300;

/** Saves gather for this long and share one command, which costs far more than a document in it. */
const GATHER_MS = 100;

type Saved = Snapshot & { version: number };

export class MongoSnapshots extends Snapshots {
  private readonly snapshots: Collection<Saved & { _id: string }>;
  private readonly unsaved = new Map<string, Saved>();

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
    if (this.unsaved.size === 0) setTimeout(() => this.flush(), GATHER_MS).unref();
    this.unsaved.set(stream, { ...snapshot, version });
  }

  private flush(): void {
    const writes = [...this.unsaved].map(([_id, replacement]) => ({
      replaceOne: { filter: { _id }, replacement, upsert: true },
    }));
    this.unsaved.clear();
    this.snapshots
      .bulkWrite(writes, { ordered: false, writeConcern: { w: 1 } })
      .catch((error: unknown) => this.logger.debug({ err: error }, 'could not save snapshots'));
  }
}
