import { withTimeout } from '@muster/async';
import { Clock, messageOf } from '@muster/domain';
import type { CloudEvent } from '@muster/feed';
import { TraceSpan } from '@muster/observability';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Webhook as Signer } from 'standardwebhooks';
import { Agent, request } from 'undici';
import { AddressPolicy } from './address-policy.service';
import type { DeliveryResult } from './delivery.events';

const TIMEOUT_SECONDS = 15;
const MAX_ERROR = 300;

interface Delivery {
  url: string;
  secrets: string[];
  event: CloudEvent;
  traceparent?: string;
}

/** Posts one event, signed as Standard Webhooks. It follows no redirect, and keeps nothing of the answer's body. */
@Injectable()
export class WebhookSender implements OnApplicationShutdown {
  private readonly dispatcher: Agent;

  constructor(
    private readonly addressPolicy: AddressPolicy,
    private readonly clock: Clock,
  ) {
    this.dispatcher = addressPolicy.createDispatcher();
  }

  onApplicationShutdown(): Promise<void> {
    return this.dispatcher.destroy();
  }

  async send(url: string, secrets: string[], event: CloudEvent, ended: AbortSignal): Promise<DeliveryResult> {
    const span = new TraceSpan('webhook', 'client', event.traceparent);
    const result = await this.attempt({ url, secrets, event, traceparent: span.traceparent }, ended);
    span.end(
      {
        'cloudevents.event_id': event.id,
        'cloudevents.event_type': event.type,
        'http.response.status_code': result.status ?? undefined,
      },
      !result.delivered,
    );
    return result;
  }

  private async attempt(delivery: Delivery, ended: AbortSignal): Promise<DeliveryResult> {
    const over = new AbortController();
    const abort = (): void => over.abort();
    ended.addEventListener('abort', abort);
    try {
      const late = (): Error => new Error(`No answer came within ${TIMEOUT_SECONDS} s.`);
      const status = await withTimeout(TIMEOUT_SECONDS * 1000, this.post(delivery, over.signal), late);
      const delivered = status >= 200 && status < 300;
      return { delivered, status, error: delivered ? null : `The endpoint answered ${status}.` };
    } catch (error) {
      abort();
      const cause = error instanceof AggregateError ? (error.errors[0] as unknown) : error;
      return { delivered: false, status: null, error: messageOf(cause).slice(0, MAX_ERROR).toWellFormed() };
    } finally {
      ended.removeEventListener('abort', abort);
    }
  }

  private async post({ url, secrets, event, traceparent }: Delivery, signal: AbortSignal): Promise<number> {
    // Check again: an IP address in the URL bypasses the DNS check, and the allow list may have changed.
    this.addressPolicy.assertAcceptable(url);
    const [body, now] = [JSON.stringify(event), this.clock.now()];
    const headers = {
      'content-type': 'application/cloudevents+json; charset=utf-8',
      'user-agent': 'Muster',
      traceparent,
      'webhook-id': event.id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': secrets.map((secret) => new Signer(secret).sign(event.id, now, body)).join(' '),
    };
    const answer = await request(url, { method: 'POST', headers, body, signal, dispatcher: this.dispatcher });
    await answer.body.dump();
    return answer.statusCode;
  }
}
