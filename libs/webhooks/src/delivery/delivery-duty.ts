import { LogTail, pause, Signal, Streams, type RecordedEvent } from '@muster/event-log';
import { DIRECTORY, directoryStream } from '@muster/identity';
import { categoryOf, Log } from '@muster/kernel';
import type { Duty } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { webhookStream } from '../domain/webhook';
import { Courier, type Assignment } from './courier';

const AFTER_FAILURE_MS = 2_000;
const IDLE_MS = 60_000;

interface Shift {
  revision: number;
  stop(): Promise<void>;
}

/** Keeps a courier at work for each enabled webhook, so that a dead endpoint delays no other. */
@Injectable()
export class DeliveryDuty implements Duty {
  readonly name = 'webhooks';

  constructor(
    private readonly streams: Streams,
    private readonly tail: LogTail,
    private readonly courier: Courier,
    private readonly logger: Log,
  ) {}

  async serve(ended: AbortSignal): Promise<void> {
    const shifts = new Map<string, Shift>();
    const changed = new Signal();
    const stale = new Set<string>();
    const watch = ({ stream }: RecordedEvent): void => {
      if (categoryOf(stream) !== webhookStream.category) return;
      stale.add(stream.slice(webhookStream.category.length + 1));
      changed.notify();
    };
    this.tail.on('event', watch);
    try {
      for (const workspaceId of await this.streams.current(directoryStream, DIRECTORY))
        stale.add(workspaceId);
      while (!ended.aborted) {
        const [workspaceId] = stale;
        if (workspaceId === undefined) await changed.wait(IDLE_MS, ended);
        else if (stale.delete(workspaceId)) await this.staff(workspaceId, shifts);
      }
    } finally {
      this.tail.off('event', watch);
      await Promise.all([...shifts.values()].map((shift) => shift.stop()));
    }
  }

  private async staff(workspaceId: string, shifts: Map<string, Shift>): Promise<void> {
    const webhooks = (await this.streams.current(webhookStream, { workspaceId })).filter(
      ({ enabled }) => enabled,
    );
    const wanted = new Map(webhooks.map((webhook) => [`${workspaceId}:${webhook.id}`, webhook]));
    for (const [key, shift] of shifts) {
      if (!key.startsWith(`${workspaceId}:`) || wanted.get(key)?.revision === shift.revision) continue;
      await shift.stop();
      shifts.delete(key);
    }
    for (const [key, webhook] of wanted) {
      if (shifts.has(key)) continue;
      const ending = new AbortController();
      const working = this.persist({ workspaceId, webhook, ended: ending.signal });
      const stop = (): Promise<void> => {
        ending.abort();
        return working;
      };
      shifts.set(key, { revision: webhook.revision, stop });
    }
  }

  private async persist(assignment: Assignment): Promise<void> {
    const { workspaceId, webhook, ended } = assignment;
    do {
      await this.courier.serve(assignment).catch((error: unknown) => {
        if (ended.aborted) return;
        this.logger.warn(
          { workspaceId, webhookId: webhook.id, err: error },
          'webhook delivery stopped, and will be tried again',
        );
      });
    } while (await pause(AFTER_FAILURE_MS, ended));
  }
}
