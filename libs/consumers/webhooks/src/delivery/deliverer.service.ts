import { sleep } from '@muster/async';
import { Clock, IdGenerator, systemActor, type Origin } from '@muster/domain';
import { Redactions, Streams } from '@muster/event-store';
import { cursorOf, FeedCursors, FeedReader, type CloudEvent } from '@muster/feed';
import { Injectable } from '@nestjs/common';
import { workspaceWebhooksStream, type Webhook } from '../endpoints/webhook';
import { WebhookSecrets, type SigningSecrets } from '../endpoints/webhook-secrets.service';
import { disableWebhook } from '../endpoints/webhook.decisions';
import { deliveryStream, progressOf, reasonToGiveUp, recordAttempt, recordSkippedEvents } from './delivery.decisions';
import type { DeliveryEvent, DeliveryProgress } from './delivery.events';
import { WebhookSender } from './sender.service';

/** After this many filtered-out events the cursor is saved, so that a restart need not scan them again. */
const SKIPS_WORTH_RECORDING = 10_000;

const CLOCK_CHECK_MS = 250;

export interface DeliveryTarget {
  workspaceId: string;
  webhook: Webhook;
  ended: AbortSignal;
}

/** Delivers one webhook's events in order. It never skips an event. */
@Injectable()
export class WebhookDeliverer {
  constructor(
    private readonly streams: Streams,
    private readonly feed: FeedReader,
    private readonly cursors: FeedCursors,
    private readonly secrets: WebhookSecrets,
    private readonly sender: WebhookSender,
    private readonly redactions: Redactions,
    private readonly clock: Clock,
    private readonly ids: IdGenerator,
  ) {}

  async run(target: DeliveryTarget): Promise<void> {
    const { workspaceId, webhook, ended } = target;
    const secrets = await this.secrets.load(workspaceId, webhook);
    let progress = progressOf(webhook, await this.streams.latest(deliveryStream, { workspaceId, id: webhook.id }));
    const after = progress.cursor === null ? undefined : await this.cursors.recover(progress.cursor);
    const subscription = { workspaceId, viewer: [], types: webhook.types, agentId: webhook.agentId };

    // Events that were read before a redaction may hold its text. Returning has them read again.
    const redactedUpTo = this.redactions.latest(workspaceId);
    const isStale = (): boolean => this.redactions.latest(workspaceId) !== redactedUpTo;

    let skipped = 0;
    for await (const { items, next, scanned } of this.feed.follow(subscription, after, ended)) {
      for (const event of items) {
        progress = await this.deliver(target, secrets, event, progress, isStale);
        if (progress.failures > 0 || isStale()) return;
      }
      skipped = items.length > 0 ? 0 : skipped + scanned;
      if (skipped < SKIPS_WORTH_RECORDING) continue;
      progress = await this.record(target, recordSkippedEvents(progress, cursorOf(next)), this.ids.next());
      skipped = 0;
    }
  }

  /** Retries until the endpoint accepts the event, or the webhook is disabled. */
  private async deliver(
    target: DeliveryTarget,
    secrets: SigningSecrets,
    event: CloudEvent,
    from: DeliveryProgress,
    isStale: () => boolean,
  ): Promise<DeliveryProgress> {
    const { workspaceId, webhook, ended } = target;
    let progress = from;
    do {
      const retryAtMs = progress.retryAt === null ? 0 : Date.parse(progress.retryAt);
      while (this.clock.now().getTime() < retryAtMs && (await sleep(CLOCK_CHECK_MS, ended)));
      ended.throwIfAborted();
      if (isStale()) break;
      const result = await this.sender.send(webhook.url, secrets(), event, ended);
      // An attempt that Muster itself cut short is not the endpoint's failure.
      if (!result.delivered) ended.throwIfAborted();
      progress = await this.record(target, recordAttempt(progress, event, result, this.clock.now()), event.id);
      const reason = reasonToGiveUp(progress, result, this.clock.now());
      if (reason === undefined) continue;
      await this.streams.execute(workspaceWebhooksStream, { workspaceId }, originOf(event.id), (webhooks) =>
        disableWebhook(webhooks, webhook, reason),
      );
      break;
    } while (progress.failures > 0);
    return progress;
  }

  private async record(
    { workspaceId, webhook }: DeliveryTarget,
    event: DeliveryEvent,
    cause: string,
  ): Promise<DeliveryProgress> {
    await this.streams.record(deliveryStream, { workspaceId, id: webhook.id }, originOf(cause), event);
    return event.data.progress;
  }
}

function originOf(cause: string): Origin {
  return { actor: systemActor('webhooks'), correlationId: cause, causationId: cause };
}
