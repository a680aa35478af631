import type { AnyStreamKind } from '@muster/kernel';

export * from './webhooks.module';

export const WEBHOOK_STREAMS: AnyStreamKind[] = [];
