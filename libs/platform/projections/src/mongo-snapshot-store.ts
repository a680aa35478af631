import { SnapshotStore, type Keyring, type NonEmpty, type Snapshot } from '@muster/event-store';
import type { Logger } from '@muster/logging';
import type { Collection, Db } from 'mongodb';
import { withMongoTimeout } from './mongo';

/** After this, replaying the stream is quicker. */
const LOAD_TIMEOUT_MS = 300;

const BULK_TIMEOUT_MS = 2_000;

/** Saves are collected for this long, and sent as one bulk write. */
const GATHER_MS = 100;

type Saved = Snapshot & { version: number; fingerprint: string };

/** Decisions depend on snapshots, so each has an HMAC, and an altered one counts as missing. */
export class MongoSnapshotStore extends SnapshotStore {
  private readonly snapshots: Collection<Saved & { _id: string }>;
  private readonly unsaved = new Map<string, Saved>();

  constructor(
    db: Db,
    private readonly keyring: Keyring,
    private readonly logger: Logger,
  ) {
    super();
    this.snapshots = db.collection('snapshots');
  }

  async load(stream: string, version: number): Promise<Snapshot | undefined> {
    return (await this.loadMany([stream], version, LOAD_TIMEOUT_MS)).get(stream);
  }

  async loadMany(streams: string[], version: number, timeoutMs = BULK_TIMEOUT_MS): Promise<Map<string, Snapshot>> {
    const finding = this.snapshots.find({ _id: { $in: streams }, version }, { batchSize: streams.length + 1 });
    const genuine = new Map<string, Snapshot>();
    try {
      for (const { _id: stream, ...saved } of await withMongoTimeout(finding.toArray(), timeoutMs)) {
        if (this.fingerprints(stream, version, saved).includes(saved.fingerprint)) genuine.set(stream, saved);
        else this.logger.warn({ stream }, 'ignored a snapshot that was altered, or made with another master key');
      }
    } catch (error) {
      this.logger.debug({ err: error }, 'could not load snapshots');
    }
    return genuine;
  }

  save(stream: string, version: number, snapshot: Snapshot): void {
    if (this.unsaved.size === 0) setTimeout(() => void this.flush(), GATHER_MS).unref();
    const [fingerprint] = this.fingerprints(stream, version, snapshot);
    this.unsaved.set(stream, { ...snapshot, version, fingerprint });
  }

  discard(streams: string[]): void {
    for (const stream of streams) this.unsaved.delete(stream);
    this.snapshots
      .deleteMany({ _id: { $in: streams } })
      .catch((error: unknown) => this.logger.debug({ err: error }, 'could not discard snapshots'));
  }

  private fingerprints(stream: string, version: number, { revision, hash, json, masks }: Snapshot): NonEmpty<string> {
    const about = [stream, version, revision, hash, ...(masks ? [masks] : [])];
    return this.keyring.fingerprints('snapshots', JSON.stringify(about) + json);
  }

  async flush(): Promise<void> {
    if (this.unsaved.size === 0) return;
    const writes = [...this.unsaved].map(([_id, replacement]) => ({
      replaceOne: { filter: { _id }, replacement, upsert: true },
    }));
    this.unsaved.clear();
    const writing = this.snapshots.bulkWrite(writes, { ordered: false, writeConcern: { w: 1 } });
    await withMongoTimeout(writing, BULK_TIMEOUT_MS).catch((error: unknown) =>
      this.logger.debug({ err: error }, 'could not save snapshots'),
    );
  }
}
