import type { DomainEvent, StreamDefinition } from '@muster/domain';
import { NO_STREAM, type EventLog, type Position, type RecordedEvent } from '../event-log';
import { foldEvent, foldNewEvents, initialFoldedState, type FoldedState } from './fold';
import type { Snapshot, SnapshotStore } from './snapshot-store';

/** A load first reads this many of the newest events. A small state is saved often enough for that to suffice. */
const INITIAL_READ_EVENTS = 16;

/** A large state is saved less often, so that no event costs more than this in snapshots. */
const SNAPSHOT_BYTES_PER_EVENT = 512;

/** However busy a stream is, it is saved no more often than this. */
const MIN_SNAPSHOT_INTERVAL_MS = 1_000;

const OVERHEAD_BYTES = 500;
const REMEASURE_FACTOR = 4;

/** A stream's last event. */
export interface StreamHead {
  revision: number;
  hash: string;
  position: Position;
}

export class CachedStream<State, E extends DomainEvent> {
  private folded?: FoldedState<State>;
  private refreshing?: Promise<FoldedState<State>>;
  private nextRefresh?: Promise<FoldedState<State>>;
  private savedRevision = NO_STREAM;
  private notifiedRevision = NO_STREAM;
  private snapshotDueAt = INITIAL_READ_EVENTS;
  private isSnapshotThrottled = false;
  private lastMeasured = { stateBytes: 0, atBytes: 0 };

  constructor(
    readonly kind: StreamDefinition<State, E>,
    readonly stream: string,
    private readonly log: EventLog,
    private readonly snapshots: SnapshotStore,
    /** A snapshot from before the stream's latest redaction holds the text, and is not used. */
    private readonly masks = 0,
  ) {}

  /** The cached state, unless the subscription has seen a newer event. */
  get ready(): FoldedState<State> | undefined {
    return this.folded && this.folded.revision >= this.notifiedRevision ? this.folded : undefined;
  }

  get position(): Position | undefined {
    return this.folded?.position;
  }

  get estimatedBytes(): number {
    const bytes = this.folded?.bytes ?? 0;
    if (Math.abs(bytes - this.lastMeasured.atBytes) > REMEASURE_FACTOR * this.lastMeasured.stateBytes) {
      this.lastMeasured = { stateBytes: JSON.stringify(this.folded?.state ?? null).length, atBytes: bytes };
    }
    return OVERHEAD_BYTES + this.lastMeasured.stateBytes;
  }

  notifyOfRevision(revision: number): void {
    this.notifiedRevision = Math.max(this.notifiedRevision, revision);
  }

  async cached(): Promise<FoldedState<State>> {
    // Await only if a read is in progress. Otherwise concurrent callers would each start their own.
    if (!this.ready && this.refreshing) await this.refreshing;
    return this.ready ?? this.latest();
  }

  /** Reads the log, so the result holds every event that was stored before this call. */
  latest(): Promise<FoldedState<State>> {
    if (!this.refreshing) return (this.refreshing = this.read().finally(() => (this.refreshing = undefined)));
    // A read in progress may miss the latest event, so all who ask meanwhile share the next one.
    return (this.nextRefresh ??= this.refreshing
      .finally(() => (this.nextRefresh = undefined))
      .then(() => this.refreshing ?? this.latest()));
  }

  /** Takes its state from a snapshot, without reading the log. `head` is the stream's last event. */
  restore(snapshot: Snapshot, head: StreamHead): boolean {
    const isHead = snapshot.revision === head.revision && snapshot.hash === head.hash;
    if ((snapshot.masks ?? 0) !== this.masks || !(isHead || snapshot.revision < head.revision)) return false;
    this.folded = { ...this.foldedFrom(snapshot), position: isHead ? head.position : undefined };
    this.savedRevision = snapshot.revision;
    this.snapshotDueAt = nextAfter(snapshot);
    this.lastMeasured = { stateBytes: snapshot.json.length, atBytes: snapshot.json.length };
    this.notifyOfRevision(head.revision);
    return true;
  }

  /** Does nothing if the last snapshot is current. */
  saveSnapshot(): void {
    const { snapshot: format } = this.kind;
    if (!format || !this.folded?.hash || this.folded.revision === this.savedRevision) return;
    const { state, revision, hash } = this.folded;
    const snapshot = { revision, hash, json: JSON.stringify(format.save(state)), masks: this.masks };
    this.snapshots.save(this.stream, format.version, snapshot);
    this.savedRevision = revision;
    this.snapshotDueAt = nextAfter(snapshot);
  }

  advance(folded: FoldedState<State>): FoldedState<State> {
    if (this.folded && this.folded.revision > folded.revision) return this.folded;
    this.folded = folded;
    this.snapshotIfDue();
    return folded;
  }

  private async read(): Promise<FoldedState<State>> {
    const known = this.folded;
    const onward = known && (await foldNewEvents(this.log, this.kind, this.stream, known));
    if (onward) return this.advance(onward);

    const loaded = await this.load();
    if (known && this.folded === known) {
      this.folded = undefined;
      this.notifiedRevision = NO_STREAM;
    }
    return this.advance(loaded);
  }

  /** Usually needs one short read and a snapshot, however long the stream is. */
  private async load(): Promise<FoldedState<State>> {
    const { kind, log, stream } = this;
    this.snapshotDueAt = INITIAL_READ_EVENTS;
    const { events, more } = await log.readStream(stream, { limit: INITIAL_READ_EVENTS, backwards: true });
    const tail = events.toReversed();
    if (!more || tail[0]?.revision === 0)
      return tail.reduce((folded, event) => foldEvent(kind, folded, event), initialFoldedState(kind));

    const fromSnapshot = await this.loadFromSnapshot(tail);
    return fromSnapshot ?? ((await foldNewEvents(log, kind, stream, initialFoldedState(kind))) as FoldedState<State>);
  }

  private async loadFromSnapshot(tail: RecordedEvent[]): Promise<FoldedState<State> | undefined> {
    const format = this.kind.snapshot;
    const snapshot = format && (await this.snapshots.load(this.stream, format.version));
    if (!snapshot || (snapshot.masks ?? 0) !== this.masks) return undefined;

    const folded = await foldNewEvents(this.log, this.kind, this.stream, this.foldedFrom(snapshot), tail);
    if (folded) this.snapshotDueAt = nextAfter(snapshot);
    return folded;
  }

  private foldedFrom({ revision, hash, json }: Snapshot): FoldedState<State> {
    return { state: this.kind.snapshot?.restore(JSON.parse(json)) as State, revision, hash, bytes: json.length };
  }

  private snapshotIfDue(): void {
    if (!this.kind.snapshot || this.isSnapshotThrottled) return;
    if ((this.folded?.revision ?? NO_STREAM) < this.snapshotDueAt) return;
    this.saveSnapshot();
    this.isSnapshotThrottled = true;
    setTimeout(() => {
      this.isSnapshotThrottled = false;
      this.snapshotIfDue();
    }, MIN_SNAPSHOT_INTERVAL_MS).unref();
  }
}

function nextAfter({ revision, json }: Snapshot): number {
  return revision + Math.max(INITIAL_READ_EVENTS, json.length / SNAPSHOT_BYTES_PER_EVENT);
}
