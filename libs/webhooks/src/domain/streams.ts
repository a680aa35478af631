import type { AnyStreamKind } from '@muster/kernel';
import { deliveryStream } from './deliveries';
import { webhookStream } from './webhook';

export const WEBHOOK_STREAMS: readonly AnyStreamKind[] = [webhookStream, deliveryStream];
