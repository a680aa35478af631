import { setImmediate as nextTurn } from 'node:timers/promises';
import { Notifier } from '@muster/async';
import type { LogSubscription, Position, RecordedEvent } from '@muster/event-store';
import { LRUCache } from 'lru-cache';

export const PAGE_EVENTS = 4_000;

/** A projection that takes this much longer over a page than the others goes on to read by itself. */
export const MAX_WAIT_FOR_OTHERS_MS = 10_000;

/** The page in hand, the one read ahead, and two for a reader that has fallen behind. */
const KEPT_PAGES = 4;

interface Page {
  events: Promise<RecordedEvent[]>;
  readers: number;
  finished: Notifier;
}

/** Lets projections and reactors that are catching up share one read of the log, as after the loss of MongoDB. */
export class CatchUpReader {
  /** By the position that each follows. */
  private readonly pages = new LRUCache<Position, Page>({
    max: KEPT_PAGES,
    ttl: 2 * MAX_WAIT_FOR_OTHERS_MS,
    ttlAutopurge: true,
  });

  constructor(private readonly subscription: LogSubscription) {
    subscription.on('reset', () => this.clear());
  }

  clear(): void {
    this.pages.clear();
  }

  async withNext<T>(
    position: Position | undefined,
    ended: AbortSignal,
    work: (events: RecordedEvent[]) => Promise<T>,
  ): Promise<T> {
    if (this.subscription.isBuffered(position)) return work(await this.subscription.readAfter(position, PAGE_EVENTS));

    const page = this.pageAfter(position);
    page.readers++;
    const result = await this.workOn(position, page, work).finally(() => {
      if (--page.readers === 0) page.finished.notify();
    });
    if (page.readers > 0) await page.finished.wait(MAX_WAIT_FOR_OTHERS_MS, ended);
    return result;
  }

  /** Reads the next page meanwhile. The last one is not kept, so a short log is read afresh by each new build. */
  private async workOn<T>(
    position: Position | undefined,
    page: Page,
    work: (events: RecordedEvent[]) => Promise<T>,
  ): Promise<T> {
    const events = await page.events;
    const next = events.at(-1)?.position;
    if (next === undefined || this.subscription.isBuffered(next))
      return work(events).finally(() => this.pages.delete(position ?? ''));
    this.pageAfter(next);
    return work(events);
  }

  private pageAfter(position: Position | undefined): Page {
    const key = position ?? '';
    const kept = this.pages.get(key);
    if (kept) return kept;
    const events = nextTurn().then(() => this.subscription.readAfter(position, PAGE_EVENTS));
    events.catch(() => this.pages.delete(key));
    const page = { events, readers: 0, finished: new Notifier() };
    this.pages.set(key, page);
    return page;
  }
}
