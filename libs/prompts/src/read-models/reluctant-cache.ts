import { LRUCache } from 'lru-cache';

const ADMIT_ONE_IN = 16;

/**
 * An LRU cache that, once full, takes few newcomers. Where more agents take turns than fit, a plain one
 * drops each entry just before it is wanted again. Whoever asks often still gets in soon.
 */
export class ReluctantCache<Value extends object> {
  private readonly entries: LRUCache<string, Value>;
  private isFull = false;

  constructor(
    maxSize: number,
    sizeCalculation: (value: Value) => number,
    private readonly random = Math.random,
  ) {
    const dispose = (_value: Value, _key: string, reason: LRUCache.DisposeReason): void => {
      this.isFull ||= reason === 'evict';
    };
    this.entries = new LRUCache({ maxSize, sizeCalculation, dispose });
  }

  get(key: string): Value | undefined {
    return this.entries.get(key);
  }

  offer(key: string, value: Value): void {
    if (this.isFull && !this.entries.has(key) && this.random() * ADMIT_ONE_IN >= 1) return;
    this.entries.set(key, value);
  }

  clear(): void {
    this.entries.clear();
    this.isFull = false;
  }
}
