import { chunks, yieldIfBusy } from '@muster/async';
import { categoryOf, type DomainEvent, type StreamDefinition } from '@muster/domain';
import { isEnvelope } from '../envelope';
import type { EventCatalogue } from '../event-catalogue';
import type { EventLog, RecordedEvent } from '../event-log';
import { allEvents } from '../reading';
import type { LogPointer, LogSubscription } from '../subscription/log-subscription';
import type { StreamHead } from './cached-stream';
import type { SnapshotStore } from './snapshot-store';
import type { Streams } from './streams';

/** A smaller cache fills from the log quickly enough. */
export const MIN_WARM_STREAMS = 1_000;

/** So that the list fits in one document. */
const MAX_WARM_STREAMS = 30_000;

const STREAMS_AT_ONCE = 500;

/** The list is kept as a snapshot, under a name that no stream has. */
const LIST = { name: 'warm start', version: 1 };

/** The streams that a process had in its cache, each with its last event at one place in the log. */
interface CacheList {
  at: LogPointer;
  heads: [stream: string, head: StreamHead][];
}

export interface WarmStartServices {
  streams: Streams;
  log: EventLog;
  subscription: LogSubscription;
  snapshots: SnapshotStore;
  catalogue: EventCatalogue;
}

/**
 * Carries the cache of states over a restart. A new process reads the snapshots in bulk and the log's tail once, in
 * place of reading every stream when it is first used.
 */
export class WarmStart {
  constructor(private readonly services: WarmStartServices) {}

  async save(): Promise<void> {
    const { streams, subscription, snapshots } = this.services;
    const all = streams.allCached().filter(({ kind, position }) => kind.snapshot && position !== undefined);
    if (all.length < MIN_WARM_STREAMS || subscription.disconnectedForMs > 0) return;

    const [listed, at] = [all.slice(0, MAX_WARM_STREAMS), subscription.head];
    const heads = listed.flatMap(({ stream, ready }): CacheList['heads'] => {
      const { revision = 0, hash, position } = ready ?? {};
      return hash && position && position <= at.position ? [[stream, { revision, hash, position }]] : [];
    });
    for (const some of chunks(listed, STREAMS_AT_ONCE)) {
      for (const cached of some) {
        cached.saveSnapshot();
        await yieldIfBusy();
      }
      await snapshots.flush();
    }
    snapshots.save(LIST.name, LIST.version, { revision: 0, hash: '', json: JSON.stringify({ at, heads }) });
    await snapshots.flush();
  }

  /** Returns how many streams it has put in the cache. It gives up when `abort` fires. */
  async restore(abort: AbortSignal): Promise<number> {
    const { snapshots, subscription, log } = this.services;
    const saved = (await snapshots.loadMany([LIST.name], LIST.version)).get(LIST.name);
    const list = saved && (JSON.parse(saved.json) as CacheList);
    if (!list || !(await subscription.logContains(list.at))) return 0;

    const heads = new Map(list.heads);
    const advance = (event: RecordedEvent): void => {
      if (event.revision <= (heads.get(event.stream)?.revision ?? Infinity)) return;
      const { stream, revision, position, metadata } = event;
      heads.set(stream, { revision, position, hash: isEnvelope(metadata) ? metadata.hash : '' });
    };
    const forget = (): void => heads.clear();
    const followedFrom = subscription.on('event', advance).on('reset', forget).head.position;
    try {
      for await (const event of allEvents(log, list.at.position)) {
        if (abort.aborted) return 0;
        if (event.position > followedFrom) break;
        advance(event);
      }
      return await this.fillCache(heads, abort);
    } finally {
      subscription.off('event', advance).off('reset', forget);
    }
  }

  private async fillCache(heads: Map<string, StreamHead>, abort: AbortSignal): Promise<number> {
    const { catalogue, snapshots, streams } = this.services;
    let restored = 0;
    for (const kind of catalogue.streams as StreamDefinition<unknown, DomainEvent>[]) {
      const names = [...heads.keys()].filter((stream) => categoryOf(stream) === kind.category);
      for (const some of chunks(names, STREAMS_AT_ONCE)) {
        if (abort.aborted || !kind.snapshot) break;
        for (const [stream, snapshot] of await snapshots.loadMany(some, kind.snapshot.version)) {
          const head = heads.get(stream);
          if (head && streams.restore(kind, stream, snapshot, head)) restored++;
        }
      }
    }
    return restored;
  }
}
