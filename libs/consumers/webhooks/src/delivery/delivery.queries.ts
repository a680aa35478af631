import { Handles, QueryOf } from '@muster/cqrs';
import { EventReader, Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { omit } from '@muster/json';
import type { Page, PageRequest } from '@muster/paging';
import { Injectable } from '@nestjs/common';
import { requireWebhook, workspaceWebhooksStream } from '../endpoints/webhook';
import { deliveryStream } from './delivery.decisions';
import type { DeliveryAttempt } from './delivery.events';

export interface Delivery extends DeliveryAttempt {
  time: string;
  retryAt: string | null;
  /** As a replay's `after`, it resends all that had not been delivered by the end of this attempt. */
  cursor: string;
}

export class ListDeliveries extends QueryOf<
  { caller: Caller; webhookId: string; page: PageRequest },
  Page<Delivery>
>() {}

@Injectable()
export class DeliveryQueries {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
  ) {}

  @Handles(ListDeliveries)
  async listDeliveries({ caller: { workspaceId }, webhookId, page }: ListDeliveries): Promise<Page<Delivery>> {
    const { id } = requireWebhook(await this.streams.latest(workspaceWebhooksStream, { workspaceId }), webhookId);
    const { items, nextCursor } = await this.reader.page(deliveryStream, { workspaceId, id }, page);
    const deliveries = items.flatMap(({ type, data, metadata }) =>
      type === 'DeliveryAttempted'
        ? {
            ...omit(data, ['progress']),
            time: metadata.time,
            retryAt: data.progress.retryAt,
            cursor: data.progress.cursor ?? 'start',
          }
        : [],
    );
    return { items: deliveries, nextCursor };
  }
}
