import { agentView } from '@muster/agents';
import { AuditedStreams } from '@muster/audit';
import {
  decodeAmong,
  isEnvelope,
  LogTail,
  type Logged,
  type Mark,
  type RecordedEvent,
} from '@muster/event-log';
import { agentKeyOf, monthOf, type DomainEvent } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { cloudEventOf, type CloudEvent } from '../domain/cloud-event';
import { isPublic, type SightEvent } from '../domain/public-events';
import { cursorOf } from './cursors';
import { discreet } from './discretion';
import { RegistryAt } from './registry-at';
import { Sight } from './sight';

const READ_EVENTS = 500;
const FOLLOW_EVENTS = 100;
const MAX_BATCH_BYTES = 2 * 1024 * 1024;

/** A batch ends after this long, so a quiet workspace in a busy log is still answered. */
const MAX_SCAN_MS = 1_000;

/** A follower gets a batch this often, if only an empty one. */
const IDLE_MS = 1_000;

export interface Subscription {
  workspaceId: string;
  /** The subject whose private agents are shown too. */
  viewer: string | null;
  types?: string[] | null;
  agentId?: string | null;
}

export interface FeedBatch {
  items: CloudEvent[];
  /** The last event that was looked at, shown or not. */
  next: Mark;
  scanned: number;
  caughtUp: boolean;
}

/** The log as one subscriber may see it. Pages, server-sent events and webhooks all read it here. */
@Injectable()
export class Feed {
  constructor(
    private readonly tail: LogTail,
    private readonly sight: Sight,
    private readonly registry: RegistryAt,
    private readonly streams: AuditedStreams,
  ) {}

  async read(subscription: Subscription, after: Mark | undefined, limit: number): Promise<FeedBatch> {
    const { head } = this.tail;
    const deadline = performance.now() + MAX_SCAN_MS;
    const items: CloudEvent[] = [];
    let [next, scanned, bytes] = [after, 0, 0];

    for await (const recorded of this.between(after, head)) {
      const event = await this.shown(recorded, subscription);
      next = this.tail.markOf(recorded);
      scanned++;
      if (event) {
        items.push(cloudEventOf(event, cursorOf(next)));
        bytes += recorded.bytes;
      }
      if (items.length >= limit || bytes >= MAX_BATCH_BYTES || performance.now() > deadline) break;
    }
    next ??= head;
    return { items, next, scanned, caughtUp: next.position >= head.position };
  }

  /** Reads a batch only when asked for it, so a slow follower holds one at most. Ends if the log is rewound. */
  async *follow(
    subscription: Subscription,
    after: Mark | undefined,
    ended: AbortSignal,
  ): AsyncGenerator<FeedBatch> {
    const rewound = new AbortController();
    const giveUp = (): void => rewound.abort();
    this.tail.on('rewound', giveUp);
    try {
      for (let from = after; !ended.aborted && !rewound.signal.aborted;) {
        const batch = await this.read(subscription, from, FOLLOW_EVENTS);
        yield batch;
        from = batch.next;
        await this.tail.grownPast(from.position, IDLE_MS, ended);
      }
    } finally {
      this.tail.off('rewound', giveUp);
    }
  }

  /** Never past the tail's head, which is as far as `Sight` is current. */
  private async *between(after: Mark | undefined, head: Mark): AsyncGenerator<RecordedEvent> {
    for (let from = after?.position; from === undefined || from < head.position;) {
      const events = await this.tail.after(from, READ_EVENTS);
      yield* events.filter(({ position }) => position <= head.position);
      from = events.at(-1)?.position ?? head.position;
    }
  }

  private async shown(
    recorded: RecordedEvent,
    { workspaceId, viewer, types, agentId }: Subscription,
  ): Promise<Logged<DomainEvent> | undefined> {
    const { type, metadata } = recorded;
    if (!isPublic(type) || !isEnvelope(metadata) || metadata.workspaceId !== workspaceId) return undefined;
    if (agentId && metadata.agentId !== agentId) return undefined;
    const stored = decodeAmong(this.streams.kinds, recorded);
    const event = stored && metadata.agentId !== null ? await this.asSeenBy(viewer, stored) : stored;
    return event && (!types || types.includes(event.type)) ? event : undefined;
  }

  private async asSeenBy(
    viewer: string | null,
    event: Logged<DomainEvent>,
  ): Promise<Logged<DomainEvent> | undefined> {
    const key = agentKeyOf(event);
    const instead = (told: SightEvent): Logged<DomainEvent> => ({ ...event, ...told });
    const { before, after } = await this.sight.at(key, event.position, viewer);
    if (!after) return before ? instead({ type: 'AgentHidden', data: {} }) : undefined;
    if (before || event.type === 'AgentCreated') {
      const sees = async (agentId: string): Promise<boolean> =>
        (await this.sight.at({ ...key, agentId }, event.position, viewer)).after;
      return discreet(event, viewer, sees);
    }

    const past = await this.registry.agent(key, event.position, monthOf(new Date(event.metadata.time)));
    const agent = past && agentView(past.agent, past.isBudgetStopped, viewer);
    return agent && instead({ type: 'AgentRevealed', data: { version: agent.version, agent } });
  }
}
