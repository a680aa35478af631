import { Clock } from '@muster/domain';
import { LogSubscription, Redactions, Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { jsonBytes } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { orgStream } from '../org/org';

const CACHE_BYTES = 64 * 1024 * 1024;
const KEPT_MS = 5 * 60_000;

/** Events carry the time of their decision, and clocks differ. So the recent past can still gain events. */
const SETTLED_AFTER_MS = 60_000;

/** Keeps a list that was folded for a past time, so that its further pages cost a page and not the whole fold. */
@Injectable()
export class PastLists {
  private readonly lists = new LRUCache<string, unknown[]>({
    maxSize: CACHE_BYTES,
    ttl: KEPT_MS,
    sizeCalculation: (list) => (list.length + 1) * jsonBytes(list[0] ?? null),
  });

  constructor(
    private readonly streams: Streams,
    private readonly clock: Clock,
    subscription: LogSubscription,
    redactions: Redactions,
  ) {
    subscription.on('reset', () => this.lists.clear());
    redactions.on('masked', () => this.lists.clear());
  }

  async get<T>(
    name: string,
    caller: Caller,
    { asOf, cursor }: { asOf: string; cursor?: string },
    fold: (time: Date) => Promise<T[]>,
  ): Promise<T[]> {
    const [{ workspaceId, actor, alias, roles }, time] = [caller, new Date(asOf)];
    // Who may see an agent is decided by the org as it is now.
    const orgRevision = await this.streams.revision(orgStream, { workspaceId });
    const isSettled = this.clock.now().getTime() - time.getTime() > SETTLED_AFTER_MS;
    const key = JSON.stringify([name, workspaceId, actor.id, alias, roles, time, orgRevision, isSettled]);
    const kept = isSettled || cursor !== undefined ? (this.lists.get(key) as T[] | undefined) : undefined;
    const list = kept ?? (await fold(time));
    if (!kept) this.lists.set(key, list);
    return list;
  }
}
