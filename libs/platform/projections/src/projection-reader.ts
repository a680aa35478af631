import { sleep } from '@muster/async';
import { Unavailable } from '@muster/domain';
import {
  maxPosition,
  type AcknowledgedPositions,
  type LogSubscription,
  type Position,
  type Redactions,
} from '@muster/event-store';
import type { BatchDelay } from './batch-delay';
import { predatesRedaction, type BlockedScope, type CheckpointStore, type Generation } from './checkpoint-store';
import { withMongoTimeout } from './mongo';
import { holdsText, type AnyProjection, type Collections, type DocumentWithId } from './projection';

export const CATCH_UP_MS = 2_000;

const POLL_MS = 15;
const BLOCKED_POLL_MS = 200;

/** The collections hold every event up to `checkpoint`, and perhaps later ones. */
type Query<T> = (collections: Collections<Record<string, DocumentWithId>>, checkpoint?: Position) => Promise<T>;

/** What a read covers. A job that reads across workspaces passes no ids, and no blocked scope stops it. */
export interface ReadScope {
  workspaceId?: string;
  agentId?: string;
  minPosition?: Position;
}

export class ProjectionReader {
  private verifiedGenerationId?: string;

  /** Reads never go back before this, even if the database is dropped. */
  private lastServedPosition?: Position;

  constructor(
    private readonly projection: AnyProjection,
    private readonly checkpoints: CheckpointStore,
    private readonly subscription: LogSubscription,
    private readonly acknowledged: AcknowledgedPositions,
    private readonly batchDelay: BatchDelay,
    private readonly redactions: Redactions,
  ) {
    subscription.on('reset', () => {
      this.verifiedGenerationId = undefined;
      this.lastServedPosition = undefined;
    });
  }

  get requiredPosition(): Position {
    return maxPosition(
      this.acknowledged.latestFor(this.projection.streams.map(({ category }) => category)),
      this.lastServedPosition,
    );
  }

  async read<T>(scope: ReadScope, query: Query<T>): Promise<T> {
    const { id } = await this.caughtUp(maxPosition(this.requiredPosition, scope.minPosition), scope);
    return withMongoTimeout(query(this.checkpoints.collections(id)));
  }

  /** Queries without waiting to catch up. Returns undefined if the projection is missing or MongoDB is down. */
  async peek<T>(timeoutMs: number, query: Query<T>): Promise<T | undefined> {
    const attempt = async (): Promise<T | undefined> => {
      const before = await this.live();
      if (!before || this.mayShowRedacted(before)) return undefined;
      const result = await query(this.checkpoints.collections(before.id), before.checkpoint?.position);
      return before.id === (await this.live())?.id ? result : undefined;
    };
    return withMongoTimeout(attempt(), timeoutMs).catch(() => undefined);
  }

  async live(): Promise<Generation | undefined> {
    const live = (await this.checkpoints.read())?.live;
    if (!live?.checkpoint) return undefined;
    if (live.id !== this.verifiedGenerationId && !(await this.subscription.logContains(live.checkpoint)))
      return undefined;
    this.verifiedGenerationId = live.id;
    return live;
  }

  /** Without a workspace, it is about any. */
  mayShowRedacted(generation: Generation, workspaceId?: string): boolean {
    return holdsText(this.projection) && predatesRedaction(generation, this.redactions.latest(workspaceId));
  }

  /** Also waits for a blocked scope, since a process of a later release may be about to take over. */
  private async caughtUp(wanted: Position, scope: ReadScope): Promise<Generation> {
    const deadline = performance.now() + CATCH_UP_MS;
    let blocked: BlockedScope | undefined;
    do {
      const live = await withMongoTimeout(this.live(), CATCH_UP_MS);
      blocked = live?.blocked?.find((each) => blocksRead(each, scope));
      const isUnmasked = live && scope.workspaceId !== undefined && this.mayShowRedacted(live, scope.workspaceId);
      if (!blocked && !isUnmasked && live?.checkpoint && live.checkpoint.position >= wanted) {
        this.lastServedPosition = maxPosition(live.checkpoint.position, this.lastServedPosition);
        return live;
      }
      await (blocked ? sleep(BLOCKED_POLL_MS) : this.batchDelay.cutShortAndWait(POLL_MS));
    } while (performance.now() < deadline);
    if (blocked) throw new Unavailable('unreadable_event', blocked.cause);
    throw new Unavailable('read_model_behind', `The ${this.projection.name} read model has not caught up yet.`);
  }
}

function blocksRead({ scope }: BlockedScope, read: ReadScope): boolean {
  const [workspaceId, agentId] = scope.split(':');
  const isOtherAgent = agentId !== undefined && read.agentId !== undefined && agentId !== read.agentId;
  return workspaceId === read.workspaceId && !isOtherAgent;
}
