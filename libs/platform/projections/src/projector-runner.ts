import { sleep, untilNextTick } from '@muster/async';
import { messageOf, Unavailable } from '@muster/domain';
import type { EventReader, Position, RecordedEvent } from '@muster/event-store';
import type { BatchDelay } from './batch-delay';
import { BatchWriter, type BatchServices } from './batch-writer';
import { PAGE_EVENTS, type CatchUpReader } from './catch-up-reader';
import {
  awaitsIndexes,
  FAILURE_OF,
  positionOf,
  type BlockedScope,
  type Generation,
  type GenerationRole,
  type Progress,
} from './generation';
import { GenerationManager, type GenerationServices } from './generation-manager';
import type { LatestEvents } from './latest-events';
import { LeaseLost } from './lease';
import type { HeldLease } from './lease-holder';
import { withMongoTimeout } from './mongo';
import { PartitionCheckpoint } from './partition-checkpoint';

const REFRESH_MS = 1_000;

/** How often to look again while waiting for other partitions, or for indexes. */
const REBUILD_POLL_MS = 50;

/** Events that are of no use to the partition only move its checkpoint. That waits for a pause this long, or a refresh. */
const PAUSE_MS = 50;

/** The delay before retrying a blocked scope or a failed generation. */
const RETRY_MS = 3_000;

export interface ProjectorServices extends BatchServices, GenerationServices {
  reader: EventReader;
  catchUpReader: CatchUpReader;
  latestEvents: LatestEvents;
  batchDelay: BatchDelay;
}

/** One partition's work while it holds the lease. */
export class ProjectorRunner {
  private readonly retryAt = new Map<string, number>();
  private readonly checkpoint: PartitionCheckpoint;
  private readonly generations: GenerationManager;
  private readonly writer: BatchWriter;
  private hasCaughtUp = false;

  constructor(
    private readonly services: ProjectorServices,
    private readonly lease: HeldLease,
  ) {
    this.checkpoint = new PartitionCheckpoint(services.checkpoints, services.partition, lease.epoch);
    this.generations = new GenerationManager(services, this.checkpoint);
    this.writer = new BatchWriter(services, this.checkpoint, lease.session);
  }

  async run(): Promise<void> {
    await withMongoTimeout(this.checkpoint.claim());
    while (!this.lease.ended.aborted) await this.runUntilRefresh(await withMongoTimeout(this.generations.refresh()));
  }

  private async runUntilRefresh(progress: Progress): Promise<void> {
    const { subscription, batchDelay } = this.services;
    const { ended } = this.lease;
    const until = performance.now() + untilNextTick(REFRESH_MS);
    while (performance.now() < until && !ended.aborted) {
      const [before, { position: head }] = [progress.live.events, subscription.head];
      const worked = [await this.advance(progress, 'live'), await this.advance(progress, 'next')].includes(true);
      if (await withMongoTimeout(this.generations.takeNextStep(progress))) {
        batchDelay.committed.notify();
        return;
      }

      const isAtHead = positionOf(progress.live) >= head;
      this.hasCaughtUp ||= isAtHead;
      if (progress.next ?? progress.live.loadUpTo) {
        if (worked) continue;
        await subscription.waitForEventAfter(subscription.head.position, REBUILD_POLL_MS, ended);
        if (this.services.partition > 0) return;
      } else if (isAtHead) await this.waitForNextBatch(progress.live, progress.live.events - before, until);
      else if (!worked) await sleep(until - performance.now(), ended);
    }
  }

  private async waitForNextBatch(live: Generation, lastBatchEvents: number, until: number): Promise<void> {
    const { subscription, latestEvents, batchDelay, partition } = this.services;
    const [{ ended }, reached] = [this.lease, positionOf(live)];
    await batchDelay.waitAfterBatch(lastBatchEvents, ended);
    await subscription.waitForEventAfter(reached, until - performance.now(), ended);
    for (let seen = reached; subscription.head.position > seen && performance.now() < until && !ended.aborted;) {
      seen = subscription.head.position;
      await latestEvents.waitForOneAfter(reached, partition, PAUSE_MS, ended);
    }
  }

  /** Projects one batch. Returns false if there was nothing to do. A failure in one generation does not stop the other. */
  private async advance(progress: Progress, role: GenerationRole): Promise<boolean> {
    const { checkpoints, logger, subscription } = this.services;
    const from = progress[role];
    // An index build and a transaction on the same collection would interrupt each other.
    if (!from || !this.isDue(from.id) || awaitsIndexes(from)) return false;
    // Another process may have begun it after a redaction that this one has yet to hear of.
    if ((from.redactedUpTo ?? '') > subscription.head.position) return false;
    let failure: string | undefined;
    try {
      progress[role] = await this.resumeBlocked(role, from);
      progress[role] = await this.projectNextBatch(progress, role, progress[role]);
    } catch (error) {
      if (error instanceof LeaseLost || error instanceof Unavailable) throw error;
      failure = messageOf(error);
      await this.writer.rollBack();
      this.retryAt.set(from.id, performance.now() + RETRY_MS);
      if (failure !== progress[FAILURE_OF[role]])
        logger.error({ projection: checkpoints.id, role, err: error }, 'a projector failed');
    }
    if (failure !== progress[FAILURE_OF[role]]) {
      await withMongoTimeout(this.checkpoint.setFailure(role, from, failure));
      progress[FAILURE_OF[role]] = failure;
    }
    // Give up the lease, since another process may run a release without this bug.
    if (failure !== undefined && !progress.next) throw new Unavailable('projector_failed', failure);
    return progress[role] !== from;
  }

  /** Only the first catch-up shares its reads. After that, waiting for other projections would delay live reads. */
  private async projectNextBatch(progress: Progress, role: GenerationRole, from: Generation): Promise<Generation> {
    const { catchUpReader, subscription, redactions } = this.services;
    const position = from.checkpoint?.position;
    const redactedUpTo = from.checkpoint ? from.redactedUpTo : redactions.latest();
    const apply = (events: RecordedEvent[]): Promise<Generation> => this.apply(events, role, from, redactedUpTo);
    return this.hasCaughtUp || progress.next
      ? apply(await subscription.readAfter(position, PAGE_EVENTS))
      : catchUpReader.withNext(position, this.lease.ended, apply);
  }

  private async apply(
    events: RecordedEvent[],
    role: GenerationRole,
    from: Generation,
    redactedUpTo?: Position,
  ): Promise<Generation> {
    const { checkpoints, subscription, batchDelay, logger } = this.services;
    const last = events.at(-1);
    if (!last) return from;

    const { blocked = [], checkpoint } = from;
    const { changed, unreadable } = await this.writer.project(from, events, blocked);
    const to = {
      ...from,
      redactedUpTo,
      checkpoint: subscription.pointerTo(last),
      events: from.events + events.length,
      blocked: [...blocked, ...unreadable.map((scope) => ({ ...scope, after: checkpoint?.position ?? null }))],
    };
    await this.writer.commit(role, from, to, changed);
    for (const { scope, cause } of unreadable)
      logger.error({ projection: checkpoints.id, scope, cause }, 'a scope waits at an unreadable event');
    batchDelay.committed.notify();
    return to;
  }

  private async resumeBlocked(role: GenerationRole, from: Generation): Promise<Generation> {
    for (const blocked of from.blocked ?? []) {
      const key = `${from.id} ${blocked.scope}`;
      if (!this.isDue(key)) continue;
      if (await this.services.reader.canDecode(blocked.event)) {
        const to = await this.catchUp(role, from, blocked);
        const isStuck = to.blocked?.some(({ scope, after }) => scope === blocked.scope && after === blocked.after);
        if (isStuck) this.retryAt.set(key, performance.now() + RETRY_MS);
        return to;
      }
      this.lease.reportUnreadable(blocked.event);
      this.retryAt.set(key, performance.now() + RETRY_MS);
    }
    return from;
  }

  private async catchUp(role: GenerationRole, from: Generation, blocked: BlockedScope): Promise<Generation> {
    const { subscription, scopeOf, batchDelay } = this.services;
    const upTo = positionOf(from);
    const read = await subscription.readAfter(blocked.after ?? undefined, PAGE_EVENTS);
    const own = read.filter((event) => event.position <= upTo && scopeOf(event) === blocked.scope);
    const { changed, unreadable } = await this.writer.project(from, own);

    const after = read.at(-1)?.position ?? upTo;
    const remaining = unreadable[0] ? [{ ...blocked, ...unreadable[0] }] : after < upTo ? [{ ...blocked, after }] : [];
    const to = {
      ...from,
      blocked: [...(from.blocked ?? []).filter((other) => other !== blocked), ...remaining],
    };
    await this.writer.commit(role, from, to, changed);
    batchDelay.committed.notify();
    return to;
  }

  private isDue(key: string): boolean {
    return performance.now() >= (this.retryAt.get(key) ?? 0);
  }
}
