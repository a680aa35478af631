import type { ProcessRole, Settings } from '@muster/config';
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
import { CheckpointDocs } from './checkpoint-docs';
import { CheckpointStore } from './checkpoint-store';
import { dropUnusedCollections } from './drop-unused-collections';
import { combined, positionOf } from './generation';
import { LatestEvents } from './latest-events';
import { LeaseHolder, type LeasedWork } from './lease-holder';
import { Leases } from './leases';
import { withMongoTimeout } from './mongo';
import { Partitioning } from './partitioning';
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
import { ProjectionReader, type ReadScope } from './projection-reader';
import { ProjectorRunner } from './projector-runner';
import { measureProgress, type ProjectionStatus } from './status';
import { WriteThrottle } from './write-throttle';

const STATUS_TIMEOUT_MS = 2_000;

export interface ProjectionsServices {
  settings: Pick<Settings, 'roles' | 'partitions'>;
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
  readonly writeThrottle: WriteThrottle;
  private readonly leases: Leases;
  private readonly checkpointDocs: CheckpointDocs;
  private readonly entries = new Map<string, Entry>();
  private readonly namesByClass = new Map<unknown, string>();
  private readonly work: LeasedWork[] = [];
  private holders: LeaseHolder[] = [];
  private readonly catchUpReader: CatchUpReader;

  constructor(private readonly services: ProjectionsServices) {
    this.writeThrottle = new WriteThrottle(services.acknowledged);
    this.leases = new Leases(services.db);
    this.checkpointDocs = new CheckpointDocs(services.db);
    this.catchUpReader = new CatchUpReader(services.subscription);
    services.redactions.on('masked', () => this.catchUpReader.clear());
  }

  add(projection: ProjectionInfo): void {
    this.namesByClass.set(projection.constructor, projection.name);
    this.writeThrottle.watch(this.register('projection', projection as AnyProjection).reader);
  }

  addReactor<E extends DomainEvent>(reactor: Reactor<E>): void {
    const { name, streams, maxBatchDelayMs } = reactor;
    const project = reactor.react.bind(reactor) as AnyProjection['project'];
    this.register('reactor', { name, streams, version: 1, isPerAgent: true, indexes: {}, project }, maxBatchDelayMs);
  }

  addJob(job: LeasedJob): void {
    this.addWork(job.role ?? 'reactor', job);
  }

  start(): void {
    this.holders = this.work.map((work) => new LeaseHolder(this.leases, work, this.services));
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
      const partitions = await reader.partitions();
      return !partitions || !reader.mayShowRedacted(partitions, workspaceId);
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
    const statuses = [...this.entries.values()].map((entry) => this.statusOf(entry));
    return withMongoTimeout(Promise.all(statuses), STATUS_TIMEOUT_MS);
  }

  private register(kind: Entry['kind'], projection: AnyProjection, maxBatchDelayMs?: number): Entry {
    const { subscription, settings } = this.services;
    const partitioning = new Partitioning(projection, settings.partitions);
    const checkpoints = new CheckpointStore(this.checkpointDocs, projection, partitioning.count, subscription);
    const batchDelays = checkpoints.partitionIds.map(() => new BatchDelay(subscription, maxBatchDelayMs));
    const services = {
      ...this.services,
      projection,
      partitioning,
      checkpoints,
      latestEvents: new LatestEvents(subscription, partitioning),
      catchUpReader: this.catchUpReader,
      scopeOf: projection.isPerAgent ? ({ stream }: RecordedEvent) => keyOfStream(stream) : workspaceOfRecorded,
    };
    for (const [partition, batchDelay] of batchDelays.entries()) {
      this.addWork(kind === 'projection' ? 'projector' : 'reactor', {
        name: checkpoints.partitionIds[partition] as string,
        group: checkpoints.partitionIds,
        run: (lease) => new ProjectorRunner({ ...services, partition, batchDelay }, lease).run(),
        ...(partition === 0 && { cleanUp: () => dropUnusedCollections(checkpoints, this.leases) }),
      });
    }
    const entry = { kind, projection, checkpoints, reader: new ProjectionReader({ ...services, batchDelays }) };
    this.entries.set(projection.name, entry);
    return entry;
  }

  private addWork(role: ProcessRole, work: LeasedWork): void {
    if (this.services.settings.roles.includes(role)) this.work.push(work);
  }

  private entry(name = ''): Entry {
    const entry = this.entries.get(name);
    if (!entry) throw Refused.notFound('projection');
    return entry;
  }

  private async statusOf({ kind, projection, checkpoints, reader }: Entry): Promise<ProjectionStatus> {
    const { subscription, acknowledged, clock } = this.services;
    const [all, served] = await Promise.all([checkpoints.read(), reader.partitions()]);
    const [stored, live] = [all && combined(all), served && combined(served).live];
    const figures = await measureProgress(subscription, stored, live, clock.now());
    const isBuilt = positionOf(live) >= acknowledged.latestFor([]) && live?.loadUpTo === undefined;
    const built = figures.failure === null ? 'live' : 'degraded';
    const state = stored?.failure !== undefined ? 'failed' : isBuilt ? built : 'building';
    const { name, version } = projection;
    const generation = stored?.live.id ?? null;
    return { name, version, kind, partitions: checkpoints.partitionIds.length, state, generation, ...figures };
  }
}
