import { chunks } from '@muster/async';
import {
  decodeIfIn,
  explainIfDamaged,
  UndecodableEvent,
  type EventCatalogue,
  type RecordedEvent,
} from '@muster/event-store';
import type { ClientSession } from 'mongodb';
import type { CheckpointStore } from './checkpoint-store';
import { DocumentBatch } from './document-batch';
import type { BlockedScope, Generation, GenerationRole } from './generation';
import { withMongoTimeout } from './mongo';
import type { PartitionCheckpoint } from './partition-checkpoint';
import type { Partitioning } from './partitioning';
import type { AnyProjection, DocumentWithId } from './projection';

/** Projecting more at once would block other requests. */
const EVENTS_AT_ONCE = 250;

export interface BatchServices {
  projection: AnyProjection;
  partitioning: Partitioning;
  partition: number;
  checkpoints: CheckpointStore;
  catalogue: EventCatalogue;
  /** The scope that is blocked if this event is unreadable: its agent or its workspace. */
  scopeOf: (event: RecordedEvent) => string;
}

export interface Projected {
  changed: DocumentBatch<DocumentWithId>[];
  unreadable: Omit<BlockedScope, 'after'>[];
}

export class BatchWriter {
  constructor(
    private readonly services: BatchServices,
    private readonly checkpoint: PartitionCheckpoint,
    private readonly session: ClientSession,
  ) {}

  /** If a scope has an unreadable event, all of its events are left out, so that it can later resume in order. */
  async project(generation: Generation, read: RecordedEvent[], blocked: { scope: string }[] = []): Promise<Projected> {
    const { partitioning, partition, scopeOf } = this.services;
    const leftOut = new Set(blocked.map(({ scope }) => scope));
    const events = read.filter(
      (event) => partitioning.of(event) === partition && (leftOut.size === 0 || !leftOut.has(scopeOf(event))),
    );
    const all = await this.tryToProject(generation, events);
    if (!(all instanceof UndecodableEvent)) return { changed: all, unreadable: [] };

    // The error may come from a stream that a reactor loaded, so try each scope alone to find the affected ones.
    const unreadable: Projected['unreadable'] = [];
    for (const [scope, own] of this.byScope(events)) {
      const result = await this.tryToProject(generation, own);
      if (result instanceof UndecodableEvent) unreadable.push({ scope, event: result.event, cause: result.message });
    }
    if (unreadable.length === 0) throw all;
    const rest = await this.project(generation, events, unreadable);
    return { changed: rest.changed, unreadable: [...unreadable, ...rest.unreadable] };
  }

  async commit(
    role: GenerationRole,
    from: Generation,
    to: Generation,
    changed: DocumentBatch<DocumentWithId>[],
  ): Promise<void> {
    const { session } = this;
    const write = async (): Promise<void> => {
      await this.checkpoint.advance(role, from, to, session);
      for (const documents of changed) await documents.flush(session);
    };
    if (changed.length === 0) return withMongoTimeout(write());

    // Not `withTransaction`, which retries for two minutes.
    session.startTransaction();
    await withMongoTimeout(write().then(() => session.commitTransaction()));
  }

  async rollBack(): Promise<void> {
    const { session } = this;
    if (session.inTransaction()) await withMongoTimeout(session.abortTransaction());
  }

  private async tryToProject(
    generation: Generation,
    recorded: RecordedEvent[],
  ): Promise<DocumentBatch<DocumentWithId>[] | UndecodableEvent> {
    const { projection, checkpoints, catalogue } = this.services;
    const collections = Object.entries(checkpoints.collections(generation.id));
    const batch = Object.fromEntries(collections.map(([name, collection]) => [name, new DocumentBatch(collection)]));
    try {
      for (const some of chunks(recorded, EVENTS_AT_ONCE)) {
        if (projection.index) {
          await projection.index(some, batch);
          continue;
        }
        if (projection.coversAllStreams) for (const event of some) catalogue.assertKnown(event);
        const events = some.flatMap((event) => decodeIfIn(projection.streams, event) ?? []);
        if (events.length > 0) await projection.project(events, batch);
      }
    } catch (error) {
      const cause = explainIfDamaged(recorded, error);
      if (cause instanceof UndecodableEvent) return cause;
      throw error;
    }
    return Object.values(batch).filter((documents) => documents.isChanged);
  }

  private byScope(events: RecordedEvent[]): Map<string, RecordedEvent[]> {
    const groups = new Map<string, RecordedEvent[]>();
    for (const event of events) {
      const scope = this.services.scopeOf(event);
      if (!groups.get(scope)?.push(event)) groups.set(scope, [event]);
    }
    return groups;
  }
}
