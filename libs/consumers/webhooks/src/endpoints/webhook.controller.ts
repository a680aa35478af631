import { BusController } from '@muster/cqrs';
import {
  anyText,
  EventTypes,
  Flag,
  ID,
  DropReadOnlyFields,
  Integer,
  optionalOrNull,
  PageQuery,
  PartialOf,
  singleLine,
  Text,
  VersionAsETag,
} from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ListDeliveries, type Delivery } from '../delivery/delivery.queries';
import {
  CreateWebhook,
  DeleteWebhook,
  EditWebhook,
  ReplayWebhook,
  RotateWebhookSecret,
  type WebhookWithSecret,
} from './webhook.commands';
import { GetWebhook, ListWebhooks, type WebhookView } from './webhook.queries';

const DAY_SECONDS = 86_400;

@DropReadOnlyFields('id', 'version', 'createdAt', 'disabledReason', 'previousSecretUntil', 'delivery')
class WebhookFields {
  @Text(singleLine(2048)) url!: string;
  @Text(singleLine(500), { ...optionalOrNull, masked: true }) description?: string | null;
  @EventTypes({ ...optionalOrNull, description: 'Every public type when null.' }) types?: string[] | null;
  @Text(ID, { ...optionalOrNull, description: "Only this agent's events." }) agentId?: string | null;
  @Flag({ optional: true, description: 'While false, events wait.' }) enabled?: boolean;
}

class NewWebhook extends WebhookFields {
  @Text(anyText(4096), {
    optional: true,
    description: 'A cursor of the feed, `start` or `now`. `now` when left out.',
  })
  after?: string;
}

class WebhookChanges extends PartialOf(WebhookFields) {}

class ReplayRequest {
  @Text(anyText(4096), { description: 'A cursor of the feed, `now`, or `start` for the whole history.' })
  after!: string;
}

class RotationRequest {
  @Integer(0, 30 * DAY_SECONDS, {
    optional: true,
    description: 'For how long the old secret signs too. A day when left out; 0 for a secret that has leaked.',
  })
  overlapSeconds?: number;
}

@ApiTags('Webhooks')
@VersionAsETag()
@Controller('v1/admin/webhooks')
export class WebhooksController extends BusController {
  @Post()
  @Route('Add a webhook; its secret is shown only in this response', {
    access: 'settings:write',
    status: 201,
    repeatable: true,
  })
  createWebhook(
    @CurrentCaller() caller: Caller,
    @Body() { after, ...settings }: NewWebhook,
  ): Promise<WebhookWithSecret> {
    return this.commands.execute(new CreateWebhook({ caller, settings, after }));
  }

  @Get()
  @Route('List the webhooks, oldest first', { access: 'settings:read' })
  listWebhooks(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<WebhookView>> {
    return this.queries.execute(new ListWebhooks({ caller, page }));
  }

  @Get(':webhookId')
  @Route('Read a webhook, and how far it has got', { access: 'settings:read' })
  getWebhook(@CurrentCaller() caller: Caller, @Param('webhookId') id: string): Promise<WebhookView> {
    return this.queries.execute(new GetWebhook({ caller, webhookId: id }));
  }

  @Patch(':webhookId')
  @Route('Change a webhook', { access: 'settings:write', conditional: true })
  patchWebhook(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') id: string,
    @Body() changes: WebhookChanges,
  ): Promise<WebhookView> {
    return this.commands.execute(new EditWebhook({ caller, webhookId: id, changes }));
  }

  @Put(':webhookId')
  @Route('Replace the fields given', { access: 'settings:write', conditional: true })
  putWebhook(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') id: string,
    @Body() fields: WebhookFields,
  ): Promise<WebhookView> {
    return this.commands.execute(new EditWebhook({ caller, webhookId: id, changes: fields }));
  }

  @Delete(':webhookId')
  @Route('Delete a webhook, and erase its secret', {
    access: 'settings:write',
    status: 204,
    conditional: true,
  })
  deleteWebhook(@CurrentCaller() caller: Caller, @Param('webhookId') id: string): Promise<void> {
    return this.commands.execute(new DeleteWebhook({ caller, webhookId: id }));
  }

  @Post(':webhookId/rotate-secret')
  @Route("Replace a webhook's secret; the old one signs too for a while", {
    access: 'settings:write',
    repeatable: true,
    conditional: true,
  })
  rotateWebhookSecret(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') id: string,
    @Body() { overlapSeconds = DAY_SECONDS }: RotationRequest,
  ): Promise<WebhookWithSecret> {
    return this.commands.execute(new RotateWebhookSecret({ caller, webhookId: id, overlapSeconds }));
  }

  @Post(':webhookId/replay')
  @Route('Deliver from a cursor on, which may lie behind or ahead', {
    access: 'settings:write',
    conditional: true,
  })
  replayWebhook(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') id: string,
    @Body() { after }: ReplayRequest,
  ): Promise<WebhookView> {
    return this.commands.execute(new ReplayWebhook({ caller, webhookId: id, after }));
  }

  @Get(':webhookId/deliveries')
  @Route("List a webhook's attempts, newest first", { access: 'settings:read' })
  listDeliveries(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') id: string,
    @Query() page: PageQuery,
  ): Promise<Page<Delivery>> {
    return this.queries.execute(new ListDeliveries({ caller, webhookId: id, page }));
  }
}
