import { sleep } from '@muster/async';
import { messageOf, Unavailable } from '@muster/domain';
import type { EventReader, LogSubscription, Position, RecordedEvent, Redactions } from '@muster/event-store';
import type { Logger } from '@muster/logging';
import type { BatchDelay } from './batch-delay';
import { BatchWriter, type BatchServices } from './batch-writer';
import { PAGE_EVENTS, type CatchUpReader } from './catch-up-reader';
import {
  FAILURE_OF,
  LeaseLost,
  newGeneration,
  predatesRedaction,
  type BlockedScope,
  type CheckpointDoc,
  type Generation,
  type GenerationRole,
} from './checkpoint-store';
import type { HeldLease } from './lease-holder';
import { withMongoTimeout } from './mongo';
import { holdsText } from './projection';
import { rebuildFailureOf } from './status';

const REFRESH_MS = 500;

/** The delay before retrying a blocked scope or a failed generation. */
const RETRY_MS = 3_000;

export interface ProjectorServices extends BatchServices {
  subscription: LogSubscription;
  reader: EventReader;
  catchUpReader: CatchUpReader;
  logger: Logger;
  batchDelay: BatchDelay;
  redactions: Redactions;
}

/** A projector's work while it holds the lease. Every write is conditional on the lease's epoch. */
export class ProjectorRunner {
  private readonly openedGenerationIds = new Set<string>();
  private readonly retryAt = new Map<string, number>();
  private readonly writer: BatchWriter;
  private hasCaughtUp = false;

  constructor(
    private readonly services: ProjectorServices,
    private readonly lease: HeldLease,
  ) {
    this.writer = new BatchWriter(services, lease);
  }

  async run(): Promise<void> {
    const { checkpoints, subscription, batchDelay } = this.services;
    const { ended, epoch } = this.lease;
    await withMongoTimeout(checkpoints.claim(epoch));
    while (!ended.aborted) {
      const doc = await withMongoTimeout(this.refresh());
      const until = performance.now() + REFRESH_MS;
      while (performance.now() < until && !(ended.aborted as boolean)) {
        const [before, { position: head }] = [doc.live.events, subscription.head];
        const worked = await this.advanceGenerations(doc);
        const reached = doc.live.checkpoint?.position ?? '';
        this.hasCaughtUp ||= reached >= head;
        if (!worked && reached < head) await sleep(until - performance.now(), ended);
        else if (!worked) await subscription.waitForEventAfter(reached, until - performance.now(), ended);
        else if (reached >= head && !doc.next) await batchDelay.waitAfterBatch(doc.live.events - before, ended);
      }
    }
  }

  private async refresh(): Promise<CheckpointDoc> {
    const { checkpoints, subscription, logger, projection, redactions } = this.services;
    const doc = await checkpoints.read();
    if (doc?.epoch !== this.lease.epoch) throw new LeaseLost();
    if (holdsText(projection) && predatesRedaction(doc.next ?? doc.live, redactions.latest())) {
      await checkpoints.restartRebuild(this.lease.epoch);
      return this.refresh();
    }

    for (const generation of [doc.live, doc.next]) {
      if (!generation || this.openedGenerationIds.has(generation.id)) continue;
      if (generation.checkpoint && !(await subscription.logContains(generation.checkpoint))) {
        logger.warn({ projection: checkpoints.id }, 'the log no longer holds the checkpoint; rebuilding from the log');
        await checkpoints.replaceLive(this.lease.epoch, doc, newGeneration());
        return this.refresh();
      }
      await this.createIndexes(generation);
      this.openedGenerationIds.add(generation.id);
    }
    return doc;
  }

  /** Projects one batch for the live generation and one for a rebuild. Returns false if there was nothing to do. */
  private async advanceGenerations(doc: CheckpointDoc): Promise<boolean> {
    const { checkpoints, logger, batchDelay } = this.services;
    const moved = [await this.advance(doc, 'live'), await this.advance(doc, 'next')].includes(true);
    const { live, next } = doc;
    const isAbreast = (next?.checkpoint?.position ?? '') >= (live.checkpoint?.position ?? '');
    if (!next || !isAbreast || rebuildFailureOf(doc) !== null) return moved;

    await withMongoTimeout(checkpoints.replaceLive(this.lease.epoch, doc, next));
    logger.info({ projection: checkpoints.id, events: next.events }, 'rebuilt a projection');
    Object.assign(doc, { live: next, next: undefined, failure: undefined });
    batchDelay.committed.notify();
    return true;
  }

  /** A failure in one generation does not stop the other. */
  private async advance(doc: CheckpointDoc, role: GenerationRole): Promise<boolean> {
    const { checkpoints, logger, subscription } = this.services;
    const from = doc[role];
    // Another process may have begun it after a redaction that this one has yet to hear of.
    if (!from || !this.isDue(from.id) || (from.redactedUpTo ?? '') > subscription.head.position) return false;
    let failure: string | undefined;
    try {
      doc[role] = await this.resumeBlocked(role, from);
      doc[role] = await this.projectNextBatch(doc, role, doc[role]);
    } catch (error) {
      if (error instanceof LeaseLost || error instanceof Unavailable) throw error;
      failure = messageOf(error);
      await this.writer.rollBack();
      this.retryAt.set(from.id, performance.now() + RETRY_MS);
      if (failure !== doc[FAILURE_OF[role]])
        logger.error({ projection: checkpoints.id, role, err: error }, 'a projector failed');
    }
    if (failure !== doc[FAILURE_OF[role]]) {
      await withMongoTimeout(checkpoints.setFailure(this.lease.epoch, role, from, failure));
      doc[FAILURE_OF[role]] = failure;
    }
    // Give up the lease, since another process may run a release without this bug.
    if (failure !== undefined && !doc.next) throw new Unavailable('projector_failed', failure);
    return doc[role] !== from;
  }

  /** Only the first catch-up shares its reads. After that, waiting for other projections would delay live reads. */
  private async projectNextBatch(doc: CheckpointDoc, role: GenerationRole, from: Generation): Promise<Generation> {
    const { catchUpReader, subscription, redactions } = this.services;
    const position = from.checkpoint?.position;
    const redactedUpTo = from.checkpoint ? from.redactedUpTo : redactions.latest();
    const apply = (events: RecordedEvent[]): Promise<Generation> => this.apply(events, role, from, redactedUpTo);
    return this.hasCaughtUp || doc.next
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
    const { changed, unreadable } = await this.writer.project(from, this.writer.withoutScopes(blocked, events));
    const to = {
      id: from.id,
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
    const upTo = from.checkpoint?.position ?? '';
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

  private async createIndexes({ id }: Generation): Promise<void> {
    const { projection, checkpoints } = this.services;
    for (const [name, collection] of Object.entries(checkpoints.collections(id))) {
      await collection.createIndexes([{ _id: 1 }, ...(projection.indexes[name] ?? [])].map((key) => ({ key })));
    }
  }
}
