import { randomUUID } from 'node:crypto';
import { v7 as uuidV7 } from 'uuid';

/**
 * A UUID that rises with time. MongoDB's indexes of events and correlations then grow at one end, and need not fit in
 * its cache. `randomUUID` gets its entropy in bulk.
 */
export function newId(): string {
  return uuidV7({ random: Buffer.from(randomUUID().replaceAll('-', ''), 'hex') });
}
