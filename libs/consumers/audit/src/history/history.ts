import type { Position } from '@muster/event-store';
import { isObject } from '@muster/json';

/** An event's place in its workspace's history. */
export interface Leaf {
  id: string;
  stream: string;
  revision: number;
  position: Position;
  hash: string;
}

/** Stands for the hash of an event that has lost its own. Such a history fails verification anyway. */
const NO_HASH = '0'.repeat(64);

export function sealedHashOf({ metadata }: { metadata: unknown }): string {
  const hash = isObject(metadata) ? metadata.hash : undefined;
  return typeof hash === 'string' && /^[0-9a-f]{64}$/.test(hash) ? hash : NO_HASH;
}
