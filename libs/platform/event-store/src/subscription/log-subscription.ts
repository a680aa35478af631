import { EventEmitter } from 'node:events';
import { Notifier, sleep } from '@muster/async';
import type { Logger } from '@muster/logging';
import type { EventLog, Position, RecordedEvent } from '../event-log';
import { ensureLogId, isErasable } from '../log-identity';
import { eventsAfter } from '../reading';
import { RecentEvents } from './recent-events';

const RECONNECT_PAUSE_MS = 200;

/** Names one event of one log. A position alone could mean another event after a restore or a move. */
export interface LogPointer {
  logId: string;
  position: Position;
  eventId: string;
}

interface SubscriptionEvents {
  event: [RecordedEvent];
  /** The log was replaced or restored, so everything derived from it must be dropped. */
  reset: [];
}

/** The process's one subscription to the log. Caches, projectors, reactors and the feed all share it. */
export class LogSubscription extends EventEmitter<SubscriptionEvents> {
  private recent: RecentEvents;
  private disconnectedAt?: number;
  /** After a reconnect, the position to reach before counting as connected again. */
  private catchUpTo?: Position;
  private readonly newEvents = new Notifier();
  private readonly stopping = new AbortController();
  private readonly following: Promise<void>;

  private constructor(
    private readonly log: EventLog,
    private readonly logger: Logger,
    private last: LogPointer,
  ) {
    super();
    this.setMaxListeners(0);
    this.recent = new RecentEvents(last.position);
    this.following = this.follow();
  }

  static async open(log: EventLog, logger: Logger): Promise<LogSubscription> {
    return new LogSubscription(log, logger, await endOf(log));
  }

  get head(): LogPointer {
    return this.last;
  }

  get disconnectedForMs(): number {
    return this.disconnectedAt === undefined ? 0 : performance.now() - this.disconnectedAt;
  }

  pointerTo({ position, id }: Pick<RecordedEvent, 'position' | 'id'>): LogPointer {
    return { logId: this.last.logId, position, eventId: id };
  }

  async logContains({ logId, position, eventId }: LogPointer): Promise<boolean> {
    return logId === this.last.logId && (await this.log.eventAt(position))?.id === eventId;
  }

  /** Readers then get those events from the log again. */
  dropBuffer(): void {
    this.recent = new RecentEvents(this.last.position);
  }

  isBuffered(position: Position | undefined): boolean {
    return position !== undefined && this.recent.reachesBackTo(position);
  }

  async readAfter(position: Position | undefined, limit: number): Promise<RecordedEvent[]> {
    if (position !== undefined && this.isBuffered(position)) return this.recent.after(position, limit);
    const read = await eventsAfter(this.log, position, limit);
    const followed = read.filter(({ stream }) => !isErasable(stream));
    return followed.length > 0 || read.length === 0 ? followed : this.readAfter(read.at(-1)?.position, limit);
  }

  async waitForEventAfter(position: Position, timeoutMs: number, abort?: AbortSignal): Promise<void> {
    if (this.last.position <= position) await this.newEvents.wait(timeoutMs, abort);
  }

  async waitUntilReached(position: Position, timeoutMs: number): Promise<boolean> {
    const deadline = performance.now() + timeoutMs;
    while (this.last.position < position && performance.now() < deadline) {
      await this.newEvents.wait(deadline - performance.now());
    }
    return this.last.position >= position;
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await this.following;
  }

  private async follow(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        if (this.disconnectedAt !== undefined) await this.verifyAfterReconnect();
        for await (const event of this.log.subscribe(this.last.position, signal)) this.accept(event);
      } catch (error) {
        if (this.disconnectedAt === undefined)
          this.logger.warn({ err: error }, 'lost the subscription to the event log');
        this.disconnectedAt ??= performance.now();
        await sleep(RECONNECT_PAUSE_MS, signal);
      }
    }
  }

  /** A subscription past the end of a restored log just stays silent, so check that the log still has our last event. */
  private async verifyAfterReconnect(): Promise<void> {
    const [isIntact, end] = [await this.logContains(this.last), await endOf(this.log)];
    if (!isIntact) {
      this.logger.error({ lastSeen: this.last }, 'the event log was replaced or restored; starting over from it');
      this.last = end;
      this.recent = new RecentEvents(end.position);
      this.emit('reset');
    }
    this.catchUpTo = end.position;
    this.markConnectedIfCaughtUp();
  }

  /** A successful read is not enough, since the subscription may keep failing at the same event. */
  private markConnectedIfCaughtUp(): void {
    if (this.catchUpTo === undefined || this.last.position < this.catchUpTo) return;
    this.disconnectedAt = undefined;
    this.catchUpTo = undefined;
    this.logger.info({}, 'caught up with the event log again');
  }

  private accept(event: RecordedEvent): void {
    this.emit('event', event);
    if (isErasable(event.stream)) return;
    this.recent.add(event);
    this.last = this.pointerTo(event);
    this.markConnectedIfCaughtUp();
    this.newEvents.notify();
  }
}

async function endOf(log: EventLog): Promise<LogPointer> {
  const logId = await ensureLogId(log);
  for (let from: Position | undefined; ;) {
    const { events } = await log.readAll({ from, backwards: true, limit: from === undefined ? 1 : 100 });
    const last = events.find(({ stream }) => !isErasable(stream));
    if (last) return { logId, position: last.position, eventId: last.id };
    from = events.at(-1)?.position;
  }
}
