import { streamName, type DomainEvent, type Origin, type StreamDefinition, type StreamKey } from '@muster/domain';
import { LRUCache } from 'lru-cache';
import type { EventCatalogue } from '../event-catalogue';
import type { Position } from '../event-log';
import type { Redactions } from '../redaction/redactions';
import type { LogSubscription } from '../subscription/log-subscription';
import { CachedStream, type StreamHead } from './cached-stream';
import type { Snapshot, SnapshotStore } from './snapshot-store';
import type { Decider, ExecuteOptions, Outcome, StreamCommand } from './stream-command';
import { StreamWriter, type WriterServices } from './stream-writer';

/** Cached states are served this long without a subscription. Any longer, and a revoked token could keep working. */
const MAX_DISCONNECTED_MS = 30_000;

/** After this, reading the streams is likely to be quicker. */
const SUBSCRIPTION_WAIT_MS = 5;

interface Entry<State, E extends DomainEvent> {
  cached: CachedStream<State, E>;
  writer: StreamWriter<State, E>;
  users: number;
}

type AnyEntry = Entry<unknown, DomainEvent>;

export interface StreamsServices extends WriterServices {
  subscription: LogSubscription;
  snapshots: SnapshotStore;
  catalogue: EventCatalogue;
  redactions: Redactions;
}

export type Freshness = 'cached' | 'latest';

export class Streams {
  private readonly idle: LRUCache<string, AnyEntry['cached']>;

  /** Entries in use cannot be evicted, so that a stream never has two writers in one process. */
  private readonly inUse = new Map<string, AnyEntry>();

  constructor(
    private readonly services: StreamsServices,
    cacheBytes: number,
  ) {
    this.idle = new LRUCache({ maxSize: cacheBytes, sizeCalculation: (cached) => cached.estimatedBytes });
    services.subscription.on('event', ({ stream, revision }) => {
      (this.inUse.get(stream)?.cached ?? this.idle.peek(stream))?.notifyOfRevision(revision);
    });
    services.subscription.on('reset', () => {
      this.idle.clear();
      this.inUse.clear();
    });
    services.redactions.on('masked', (streams) => {
      for (const stream of streams) for (const cache of [this.idle, this.inUse]) cache.delete(stream);
      services.snapshots.discard([...streams]);
    });
  }

  /** Loads the stream's state, runs the decision on it, and appends the events that it returns. */
  execute<State, E extends DomainEvent, Result = undefined, Loaded = undefined>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    origin: Origin,
    decider: Decider<NoInfer<State>, NoInfer<E>, Result, Loaded>,
    options: NoInfer<ExecuteOptions<State, E>> = {},
  ): Promise<Outcome<State, E, Result>> {
    const command = { origin, decider, ...options } as StreamCommand<State, E>;
    return this.withEntry(kind, key, ({ writer }) => writer.execute(command) as Promise<Outcome<State, E, Result>>);
  }

  /** The state from memory. It has this process's writes, and other processes' once the subscription delivers them. */
  async cached<State, E extends DomainEvent>(kind: StreamDefinition<State, E>, key: StreamKey): Promise<State> {
    if (this.services.subscription.disconnectedForMs > MAX_DISCONNECTED_MS) return this.latest(kind, key);
    const ready = this.find<State, E>(streamName(kind.category, key))?.ready;
    return (ready ?? (await this.withEntry(kind, key, ({ cached }) => cached.cached()))).state;
  }

  /** The state from the log. It has every write that any process has acknowledged. */
  async latest<State, E extends DomainEvent>(kind: StreamDefinition<State, E>, key: StreamKey): Promise<State> {
    return (await this.withEntry(kind, key, ({ cached }) => cached.latest())).state;
  }

  /**
   * The cheaper freshness that still shows every write which any process has acknowledged so far. If the subscription
   * is at the end of the log, that is `cached`, and one read stands in for a read of each stream.
   */
  async upToDateFreshness(): Promise<Freshness> {
    const { log, subscription } = this.services;
    const end = await log.lastPosition();
    return end !== undefined && (await subscription.waitUntilReached(end, SUBSCRIPTION_WAIT_MS)) ? 'cached' : 'latest';
  }

  /** The cached state, unless the stream has gone on past a position, which the subscription must have reached. */
  async unchangedSince<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    position: Position,
  ): Promise<{ state: State } | undefined> {
    const folded = await this.withEntry(kind, key, ({ cached }) => cached.cached());
    return (folded.position ?? '') <= position ? folded : undefined;
  }

  /** What is in the cache, from the most recently used. */
  allCached(): AnyEntry['cached'][] {
    return [...[...this.inUse.values()].map(({ cached }) => cached), ...this.idle.values()];
  }

  /** Puts a stream in the cache, unless it is there, without reading the log. `head` must be its last event now. */
  restore(kind: StreamDefinition<unknown, DomainEvent>, stream: string, snapshot: Snapshot, head: StreamHead): boolean {
    if (this.inUse.has(stream) || this.idle.has(stream)) return false;
    const cached = this.newCached(kind, stream);
    return cached.restore(snapshot, head) && this.idle.set(stream, cached).has(stream);
  }

  async revision<State, E extends DomainEvent>(kind: StreamDefinition<State, E>, key: StreamKey): Promise<number> {
    return (await this.withEntry(kind, key, ({ cached }) => cached.cached())).revision;
  }

  /** Searches the cached state, and then the latest state if that finds nothing. */
  async lookUp<State, E extends DomainEvent, Found>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    find: (state: State) => Found | undefined,
  ): Promise<Found | undefined> {
    return find(await this.cached(kind, key)) ?? find(await this.latest(kind, key));
  }

  /** Appends an event that needs no decision, because it only records something that has happened. */
  record<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    origin: Origin,
    event: NoInfer<E>,
  ): Promise<Outcome<State, E>> {
    return this.execute(kind, key, origin, () => [event]);
  }

  private find<State, E extends DomainEvent>(stream: string): CachedStream<State, E> | undefined {
    return (this.inUse.get(stream)?.cached ?? this.idle.get(stream)) as CachedStream<State, E> | undefined;
  }

  private newCached<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    stream: string,
  ): CachedStream<State, E> {
    const { log, snapshots, redactions } = this.services;
    return new CachedStream(kind, stream, log, snapshots, redactions.countIn(stream));
  }

  private async withEntry<State, E extends DomainEvent, T>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    work: (entry: Entry<State, E>) => Promise<T>,
  ): Promise<T> {
    const stream = streamName(kind.category, key);
    const entry = this.inUse.get(stream) ?? this.activate(kind, key, stream);
    entry.users++;
    try {
      return await work(entry as unknown as Entry<State, E>);
    } finally {
      if (--entry.users === 0 && this.inUse.get(stream) === entry) {
        this.inUse.delete(stream);
        this.idle.set(entry.cached.stream, entry.cached);
      }
    }
  }

  private activate<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    { workspaceId, agentId, id }: StreamKey,
    stream: string,
  ): AnyEntry {
    const { services } = this;
    if (!services.catalogue.hasCategory(kind.category))
      throw new Error(`The stream category ${kind.category} is missing from its module's manifest.`);
    const cached = this.find<State, E>(stream) ?? this.newCached(kind, stream);
    const writer = new StreamWriter(cached, { workspaceId, agentId, id }, services);
    const entry = { cached, writer, users: 0 } as unknown as AnyEntry;
    this.idle.delete(stream);
    this.inUse.set(stream, entry);
    return entry;
  }
}
