import { randomBytes } from 'node:crypto';
import { Streams } from '@muster/event-log';
import { cursorOf, Cursors } from '@muster/feed';
import type { Caller } from '@muster/identity';
import { Vault } from '@muster/vault';
import { Injectable } from '@nestjs/common';
import { secretKeyOf, webhookIn, webhookStream, type Webhook, type WebhookEvent } from '../domain/webhook';
import { webhookView, type WebhookView } from '../read-models/webhook-queries';

/** The steps that the webhook commands share. */
@Injectable()
export class WebhookWriter {
  constructor(
    private readonly streams: Streams,
    private readonly vault: Vault,
    private readonly cursors: Cursors,
  ) {}

  current({ workspaceId }: Caller): Promise<Webhook[]> {
    return this.streams.current(webhookStream, { workspaceId });
  }

  async write(
    caller: Caller,
    webhookId: string,
    decide: (webhooks: Webhook[]) => WebhookEvent[],
  ): Promise<WebhookView> {
    const { workspaceId } = caller;
    const { state } = await this.streams.execute(webhookStream, { workspaceId }, caller, decide);
    return webhookView(this.streams, workspaceId, webhookIn(state, webhookId));
  }

  change(
    caller: Caller,
    webhookId: string,
    decide: (webhook: Webhook) => WebhookEvent[],
  ): Promise<WebhookView> {
    return this.write(caller, webhookId, (webhooks) => decide(webhookIn(webhooks, webhookId)));
  }

  /** Call it before the event that tells of the secret, so that a courier never misses it. */
  async storeNewSecret(caller: Caller, webhookId: string): Promise<string> {
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    await this.vault.store(secretKeyOf(caller.workspaceId, webhookId), secret, caller);
    return secret;
  }

  /** Fixes `now`, and refuses a cursor that this log does not hold. */
  async startOf(after: string | undefined): Promise<string | null> {
    const mark = await this.cursors.resolve(after, 'after');
    return mark ? cursorOf(mark) : null;
  }
}
