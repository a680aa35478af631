import { randomUUID } from 'node:crypto';

/**
 * A version 7 UUID, which begins with the time. It is the default correlation id, so the audit log's index
 * of those grows at its end, and not on every page.
 */
export function newRequestId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}
