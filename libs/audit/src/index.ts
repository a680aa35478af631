export * from './audit.module';
export * from './domain/entry';
export const AUDIT_STREAMS: import('@muster/kernel').AnyStreamKind[] = [];
