import { keyOfStream, Refused, type Clock, type DomainEvent } from '@muster/domain';
import {
  workspaceOfRecorded,
  type AcknowledgedPositions,
  type EventCatalogue,
  type EventReader,
  type LogSubscription,
  type Position,
  type RecordedEvent,
  type Redactions,
} from '@muster/event-store';
import type { Logger } from '@muster/logging';
import type { Db } from 'mongodb';
import { BatchDelay } from './batch-delay';
import { CatchUpReader } from './catch-up-reader';
import { CheckpointStore } from './checkpoint-store';
import { dropUnusedCollections } from './drop-unused-collections';
import { Lease } from './lease';
import { LeaseHolder, type LeasedWork } from './lease-holder';
import { withMongoTimeout } from './mongo';
import type {
  AnyProjection,
  Collections,
  LeasedJob,
  LogIndex,
  Projection,
  ProjectionInfo,
  Reactor,
  Schema,
} from './projection';
import { CATCH_UP_MS, ProjectionReader, type ReadScope } from './projection-reader';
import { ProjectorRunner } from './projector-runner';
import { measureProgress, type ProjectionStatus } from './status';

export interface ProjectionsServices {
  db: Db;
  subscription: LogSubscription;
  acknowledged: AcknowledgedPositions;
  catalogue: EventCatalogue;
  reader: EventReader;
  redactions: Redactions;
  clock: Clock;
  logger: Logger;
}

interface Entry {
  kind: ProjectionStatus['kind'];
  projection: AnyProjection;
  checkpoints: CheckpointStore;
  reader: ProjectionReader;
}

export class Projections {
  private readonly entries = new Map<string, Entry>();
  private readonly namesByClass = new Map<unknown, string>();
  private readonly work: LeasedWork[] = [];
  private holders: LeaseHolder[] = [];
  private readonly catchUpReader: CatchUpReader;

  constructor(private readonly services: ProjectionsServices) {
    this.catchUpReader = new CatchUpReader(services.subscription);
    services.redactions.on('masked', () => this.catchUpReader.clear());
  }

  add(projection: ProjectionInfo): void {
    this.namesByClass.set(projection.constructor, projection.name);
    this.register('projection', projection as AnyProjection, new BatchDelay(this.services.subscription));
  }

  addReactor<E extends DomainEvent>(reactor: Reactor<E>): void {
    const { name, streams, maxBatchDelayMs } = reactor;
    const project = reactor.react.bind(reactor) as AnyProjection['project'];
    this.register(
      'reactor',
      { name, streams, version: 1, isPerAgent: true, indexes: {}, project },
      new BatchDelay(this.services.subscription, maxBatchDelayMs),
    );
  }

  addJob(duty: LeasedJob): void {
    this.work.push(duty);
  }

  start(): void {
    const { services } = this;
    this.holders = this.work.map((work) => new LeaseHolder(new Lease(services.db, work.name), work, services));
  }

  async stop(): Promise<void> {
    await Promise.all(this.holders.map((holder) => holder.stop()));
  }

  /** Waits until the projection has this process's writes and `minPosition`, then runs the query. */
  read<E extends DomainEvent, Docs extends Schema<Docs>, T>(
    projection: new (...services: never[]) => Projection<E, Docs> | LogIndex<Docs>,
    scope: ReadScope,
    query: (collections: Collections<Docs>) => Promise<T>,
  ): Promise<T> {
    return this.entry(this.namesByClass.get(projection)).reader.read(scope, (found) =>
      query(found as unknown as Collections<Docs>),
    );
  }

  /** For using a projection as a cache: no waiting, and undefined when it cannot answer. */
  peek<E extends DomainEvent, Docs extends Schema<Docs>, T>(
    projection: new (...services: never[]) => Projection<E, Docs> | LogIndex<Docs>,
    timeoutMs: number,
    query: (collections: Collections<Docs>, checkpoint?: Position) => Promise<T>,
  ): Promise<T | undefined> {
    return this.entry(this.namesByClass.get(projection)).reader.peek(timeoutMs, (found, checkpoint) =>
      query(found as unknown as Collections<Docs>, checkpoint),
    );
  }

  /** Whether every read model has been built anew since the workspace's latest redaction. */
  async areMasked(workspaceId: string): Promise<boolean> {
    const checks = [...this.entries.values()].map(async ({ reader }) => {
      const live = await reader.live();
      return !live || !reader.mayShowRedacted(live, workspaceId);
    });
    return (await withMongoTimeout(Promise.all(checks))).every(Boolean);
  }

  async rebuild(name: string): Promise<ProjectionStatus> {
    const entry = this.entry(name);
    if (entry.kind === 'reactor') {
      throw Refused.conflict('not_rebuildable', `${name} is a reactor: it acts on events, and has no read model.`);
    }
    await withMongoTimeout(entry.checkpoints.requestRebuild());
    return withMongoTimeout(this.statusOf(entry));
  }

  async cancelRebuild(name: string): Promise<ProjectionStatus> {
    const entry = this.entry(name);
    await withMongoTimeout(entry.checkpoints.cancelRebuild());
    return withMongoTimeout(this.statusOf(entry));
  }

  status(): Promise<ProjectionStatus[]> {
    return withMongoTimeout(Promise.all([...this.entries.values()].map((entry) => this.statusOf(entry))), CATCH_UP_MS);
  }

  private register(kind: Entry['kind'], projection: AnyProjection, batchDelay: BatchDelay): void {
    const { db, subscription, acknowledged, redactions } = this.services;
    const checkpoints = new CheckpointStore(db, projection);
    const reader = new ProjectionReader(projection, checkpoints, subscription, acknowledged, batchDelay, redactions);
    this.entries.set(projection.name, { kind, projection, checkpoints, reader });
    const services = {
      ...this.services,
      projection,
      checkpoints,
      batchDelay,
      catchUpReader: this.catchUpReader,
      scopeOf: projection.isPerAgent ? ({ stream }: RecordedEvent) => keyOfStream(stream) : workspaceOfRecorded,
    };
    this.work.push({
      name: checkpoints.id,
      run: (lease) => new ProjectorRunner(services, lease).run(),
      cleanUp: () => dropUnusedCollections(checkpoints),
    });
  }

  private entry(name = ''): Entry {
    const entry = this.entries.get(name);
    if (!entry) throw Refused.notFound('projection');
    return entry;
  }

  private async statusOf({ kind, projection, checkpoints, reader }: Entry): Promise<ProjectionStatus> {
    const { subscription, acknowledged, clock } = this.services;
    const [doc, live] = await Promise.all([checkpoints.read(), reader.live()]);
    const figures = await measureProgress(subscription, doc, live, clock.now());
    const isBuilt = (live?.checkpoint?.position ?? '') >= acknowledged.latestFor([]);
    const built = figures.failure === null ? 'live' : 'degraded';
    const state = doc?.failure !== undefined ? 'failed' : isBuilt ? built : 'building';
    return { name: projection.name, version: projection.version, kind, state, ...figures };
  }
}
