import { sleep } from '@muster/async';
import { Unavailable } from '@muster/domain';
import {
  maxPosition,
  READ_WAIT_MS,
  type AcknowledgedPositions,
  type LogSubscription,
  type Position,
  type Redactions,
} from '@muster/event-store';
import type { BatchDelay } from './batch-delay';
import type { CheckpointStore } from './checkpoint-store';
import { combined, positionOf, predatesRedaction, type BlockedScope, type Partitions } from './generation';
import type { LatestEvents } from './latest-events';
import { withMongoTimeout } from './mongo';
import type { Partitioning } from './partitioning';
import { holdsText, type AnyProjection, type Collections, type DocumentWithId } from './projection';

const POLL_MS = 15;
const BLOCKED_POLL_MS = 200;

/** A process of a later release takes over a blocked partition within this time, if there is one. */
const BLOCKED_WAIT_MS = 2_000;

/** The collections hold every event up to `checkpoint`, and perhaps later ones. */
type Query<T> = (collections: Collections<Record<string, DocumentWithId>>, checkpoint?: Position) => Promise<T>;

/** What a read covers. A job that reads across workspaces passes no ids, and no blocked scope stops it. */
export interface ReadScope {
  workspaceId?: string;
  agentId?: string;
  minPosition?: Position;
}

export interface ReaderServices {
  projection: AnyProjection;
  partitioning: Partitioning;
  checkpoints: CheckpointStore;
  latestEvents: LatestEvents;
  /** By partition. */
  batchDelays: BatchDelay[];
  subscription: LogSubscription;
  acknowledged: AcknowledgedPositions;
  redactions: Redactions;
}

export class ProjectionReader {
  private verifiedGenerationId?: string;
  private reading?: Promise<Partitions | undefined>;
  private lastRead?: Partitions;

  /** By partition. Reads never go back before this, even if the database is dropped. */
  private lastServed: Position[] = [];

  constructor(private readonly services: ReaderServices) {
    services.subscription.on('reset', () => {
      this.verifiedGenerationId = this.lastRead = undefined;
      this.lastServed = [];
    });
  }

  async read<T>(scope: ReadScope, query: Query<T>): Promise<T> {
    const { acknowledged, partitioning, checkpoints } = this.services;
    const own = acknowledged.latestFor(partitioning.categories, scope.workspaceId);
    const [{ live }] = await this.caughtUp(maxPosition(own, scope.minPosition), scope);
    return withMongoTimeout(query(checkpoints.collections(live.id)));
  }

  /** Queries without waiting to catch up. Returns undefined if the projection is missing or MongoDB is down. */
  async peek<T>(timeoutMs: number, query: Query<T>): Promise<T | undefined> {
    const attempt = async (): Promise<T | undefined> => {
      const before = await this.partitions();
      if (!before || this.mayShowRedacted(before)) return undefined;
      const { id, checkpoint } = combined(before).live;
      const result = await query(this.services.checkpoints.collections(id), checkpoint?.position);
      return id === (await this.readPartitions())?.[0].live.id ? result : undefined;
    };
    return withMongoTimeout(attempt(), timeoutMs).catch(() => undefined);
  }

  /** Undefined until every partition has a checkpoint in this log. Callers at the same moment share one read. */
  partitions(): Promise<Partitions | undefined> {
    this.reading ??= withMongoTimeout(this.readPartitions(), READ_WAIT_MS).finally(() => (this.reading = undefined));
    return this.reading;
  }

  /** Without a workspace, it is about any. */
  mayShowRedacted(partitions: Partitions, workspaceId?: string): boolean {
    const { projection, redactions } = this.services;
    const redaction = redactions.latest(workspaceId);
    return holdsText(projection) && partitions.some(({ live }) => predatesRedaction(live, redaction));
  }

  /** The checkpoints that a workspace's writes up to `position` are waiting behind. None unless it is serving reads. */
  async checkpointsBefore(position: Position, workspaceId: string): Promise<Position[]> {
    if (this.lastRead && this.behind(this.lastRead, position, { workspaceId }).length === 0) return [];
    const partitions = await this.partitions();
    if (!partitions || partitions[0].live.loadUpTo !== undefined || combined(partitions).failure !== undefined)
      return [];
    return this.behind(partitions, position, { workspaceId }).map((index) => positionOf(partitions[index]?.live));
  }

  private async readPartitions(): Promise<Partitions | undefined> {
    const { checkpoints, subscription } = this.services;
    const partitions = await checkpoints.read();
    if (!partitions) return undefined;
    for (const { live } of partitions) {
      if (!live.checkpoint) return undefined;
      if (live.id !== this.verifiedGenerationId && !(await subscription.logContains(live.checkpoint))) return undefined;
    }
    this.verifiedGenerationId = partitions[0].live.id;
    this.lastRead = partitions;
    return partitions;
  }

  private async caughtUp(wanted: Position, scope: ReadScope): Promise<Partitions> {
    const { batchDelays, partitioning, projection } = this.services;
    const [began, needed] = [performance.now(), partitioning.forRead(scope)];
    const served = [...this.lastServed];
    do {
      const partitions = await this.partitions();
      const blocked = partitions?.flatMap(({ live }) => live.blocked ?? []).find((each) => blocksRead(each, scope));
      if (blocked && performance.now() - began > BLOCKED_WAIT_MS)
        throw new Unavailable('unreadable_event', blocked.cause);

      const behind = partitions && this.canServe(partitions, scope) && this.behind(partitions, wanted, scope, served);
      if (partitions && !blocked && behind && behind.length === 0) {
        this.lastServed = partitions.map(({ live }, index) => maxPosition(positionOf(live), this.lastServed[index]));
        return partitions;
      }
      const waits = (behind || needed).map(async (partition) => batchDelays[partition]?.cutShortAndWait(POLL_MS));
      await Promise.all(blocked ? [sleep(BLOCKED_POLL_MS), ...waits] : waits);
    } while (performance.now() - began < READ_WAIT_MS);
    throw new Unavailable('read_model_behind', `The ${projection.name} read model has not caught up yet.`);
  }

  private canServe(partitions: Partitions, { workspaceId }: ReadScope): boolean {
    const isUnmasked = workspaceId !== undefined && this.mayShowRedacted(partitions, workspaceId);
    return !isUnmasked && partitions[0].live.loadUpTo === undefined;
  }

  /** The partitions that lack an event of the scope up to `wanted`, or that have gone back since they were `served`. */
  private behind(partitions: Partitions, wanted: Position, scope: ReadScope, served: Position[] = []): number[] {
    const { partitioning, latestEvents } = this.services;
    return partitioning.forRead(scope).filter((index) => {
      const needed = maxPosition(latestEvents.checkpointCovering(wanted, index, scope.workspaceId), served[index]);
      return positionOf(partitions[index]?.live) < needed;
    });
  }
}

function blocksRead({ scope }: BlockedScope, read: ReadScope): boolean {
  const [workspaceId, agentId] = scope.split(':');
  const isOtherAgent = agentId !== undefined && read.agentId !== undefined && agentId !== read.agentId;
  return workspaceId === read.workspaceId && !isOtherAgent;
}
