import { setImmediate as nextTurn } from 'node:timers/promises';
import { Notifier } from '@muster/async';
import type { LogSubscription, Position, RecordedEvent } from '@muster/event-store';
import { LRUCache } from 'lru-cache';

export const PAGE_EVENTS = 4_000;

/** A projection that takes this much longer over a page than the others goes on to read by itself. */
const MAX_WAIT_FOR_OTHERS_MS = 2_000;

interface Page {
  events: Promise<RecordedEvent[]>;
  readers: number;
  finished: Notifier;
}

/** Lets projections and reactors that are catching up share one read of the log, as after the loss of MongoDB. */
export class CatchUpReader {
  private readonly pages = new Map<Position | undefined, Page>();

  private readonly ahead = new LRUCache<Position, Promise<RecordedEvent[]>>({
    max: 3,
    ttl: 5 * MAX_WAIT_FOR_OTHERS_MS,
    ttlAutopurge: true,
  });

  constructor(private readonly subscription: LogSubscription) {
    subscription.on('reset', () => this.clear());
  }

  clear(): void {
    this.pages.clear();
    this.ahead.clear();
  }

  async withNext<T>(
    position: Position | undefined,
    ended: AbortSignal,
    work: (events: RecordedEvent[]) => Promise<T>,
  ): Promise<T> {
    if (this.subscription.isBuffered(position)) return work(await this.subscription.readAfter(position, PAGE_EVENTS));

    const page = this.join(position);
    const result = await page.events.then(work).finally(() => this.leave(position, page));
    if (page.readers > 0) await page.finished.wait(MAX_WAIT_FOR_OTHERS_MS, ended);
    return result;
  }

  private join(position: Position | undefined): Page {
    const page = this.pages.get(position) ?? {
      events: this.read(position),
      readers: 0,
      finished: new Notifier(),
    };
    this.pages.set(position, page);
    page.readers++;
    return page;
  }

  private leave(position: Position | undefined, page: Page): void {
    if (--page.readers > 0) return;
    this.pages.delete(position);
    page.finished.notify();
  }

  private async read(position: Position | undefined): Promise<RecordedEvent[]> {
    const early = this.ahead.get(position ?? '');
    this.ahead.delete(position ?? '');
    const events = await (early ?? this.subscription.readAfter(position, PAGE_EVENTS));
    const next = events.at(-1)?.position;
    if (next !== undefined && !this.subscription.isBuffered(next)) this.readAhead(next);
    return events;
  }

  private readAhead(position: Position): void {
    const events = nextTurn().then(() => this.subscription.readAfter(position, PAGE_EVENTS));
    this.ahead.set(position, events);
    events.catch(() => this.ahead.delete(position));
  }
}
