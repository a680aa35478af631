import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Ids } from '@muster/kernel';
import { Vault } from '@muster/vault';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { AddressGuard } from '../delivery/address-guard';
import {
  assertRoom,
  createWebhook,
  editWebhook,
  secretKeyOf,
  webhookIn,
  webhookStream,
  type WebhookSettings,
} from '../domain/webhook';
import type { WebhookView } from '../read-models/webhook-queries';
import { WebhookWriter } from './webhook-writer';

export interface WebhookWithSecret extends WebhookView {
  /** Signs the deliveries. It is shown this once. */
  secret: string;
}

export class CreateWebhook extends Command<WebhookWithSecret> {
  constructor(
    readonly caller: Caller,
    readonly settings: Partial<WebhookSettings> & { url: string },
    readonly after = 'now',
  ) {
    super();
  }
}

@CommandHandler(CreateWebhook)
export class CreateWebhookHandler implements ICommandHandler<CreateWebhook> {
  constructor(
    private readonly writer: WebhookWriter,
    private readonly guard: AddressGuard,
    private readonly ids: Ids,
  ) {}

  async execute({ caller, settings, after }: CreateWebhook): Promise<WebhookWithSecret> {
    this.guard.assertAcceptable(settings.url);
    assertRoom(await this.writer.current(caller));
    const [id, start] = [this.ids.next(), await this.writer.startOf(after)];
    const secret = await this.writer.storeNewSecret(caller, id);
    return {
      ...(await this.writer.write(caller, id, (held) => createWebhook(held, id, settings, start))),
      secret,
    };
  }
}

export class EditWebhook extends Command<WebhookView> {
  constructor(
    readonly caller: Caller,
    readonly webhookId: string,
    readonly changes: Partial<WebhookSettings>,
  ) {
    super();
  }
}

@CommandHandler(EditWebhook)
export class EditWebhookHandler implements ICommandHandler<EditWebhook> {
  constructor(
    private readonly writer: WebhookWriter,
    private readonly guard: AddressGuard,
  ) {}

  async execute({ caller, webhookId, changes }: EditWebhook): Promise<WebhookView> {
    if (changes.url !== undefined) this.guard.assertAcceptable(changes.url);
    return this.writer.change(caller, webhookId, (webhook) => editWebhook(webhook, changes));
  }
}

export class RotateWebhookSecret extends Command<WebhookWithSecret> {
  constructor(
    readonly caller: Caller,
    readonly webhookId: string,
  ) {
    super();
  }
}

@CommandHandler(RotateWebhookSecret)
export class RotateWebhookSecretHandler implements ICommandHandler<RotateWebhookSecret> {
  constructor(private readonly writer: WebhookWriter) {}

  async execute({ caller, webhookId }: RotateWebhookSecret): Promise<WebhookWithSecret> {
    const { id } = webhookIn(await this.writer.current(caller), webhookId);
    const secret = await this.writer.storeNewSecret(caller, id);
    const view = await this.writer.change(caller, id, () => [
      { type: 'WebhookSecretRotated', data: { webhookId } },
    ]);
    return { ...view, secret };
  }
}

export class ReplayWebhook extends Command<WebhookView> {
  constructor(
    readonly caller: Caller,
    readonly webhookId: string,
    readonly after?: string,
  ) {
    super();
  }
}

@CommandHandler(ReplayWebhook)
export class ReplayWebhookHandler implements ICommandHandler<ReplayWebhook> {
  constructor(private readonly writer: WebhookWriter) {}

  async execute({ caller, webhookId, after }: ReplayWebhook): Promise<WebhookView> {
    const data = { webhookId, after: await this.writer.startOf(after) };
    return this.writer.change(caller, webhookId, () => [{ type: 'WebhookReplayRequested', data }]);
  }
}

export class DeleteWebhook extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly webhookId: string,
  ) {
    super();
  }
}

@CommandHandler(DeleteWebhook)
export class DeleteWebhookHandler implements ICommandHandler<DeleteWebhook> {
  constructor(
    private readonly streams: Streams,
    private readonly vault: Vault,
  ) {}

  async execute({ caller, webhookId }: DeleteWebhook): Promise<void> {
    const { workspaceId } = caller;
    await this.streams.execute(webhookStream, { workspaceId }, caller, (webhooks) => [
      { type: 'WebhookDeleted', data: { webhookId: webhookIn(webhooks, webhookId).id } },
    ]);
    await this.vault.erase(secretKeyOf(workspaceId, webhookId), caller);
  }
}
