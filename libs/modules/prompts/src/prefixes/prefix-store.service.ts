import { sleep, withTimeout } from '@muster/async';
import { qualifiedId, onBehalfOf, type AgentKey, type Origin } from '@muster/domain';
import { EventReader, isLogOutage, logUnavailable, Streams } from '@muster/event-store';
import { Logger } from '@muster/logging';
import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { prefixStream, storePrefix } from './prefix.decisions';

const HASH = /^[0-9a-f]{64}$/;

/** A prompt waits this long for its prefix to be stored, and is then served anyway. */
const STORE_WAIT_MS = 500;

const RETRY_MS = 1_000;

export interface StoredPrefix {
  prefix: string;
  eventId: string | null;
}

/** Stores each rendered prefix under its hash, so that a run's exact prompt can be shown later. */
@Injectable()
export class PrefixStore implements BeforeApplicationShutdown {
  private readonly unstoredPrefixes = new Map<string, string>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly logger: Logger,
  ) {}

  beforeApplicationShutdown(): void {
    this.stopping.abort();
  }

  /** If the log is down, it returns early and keeps retrying in the background. */
  async store(agent: AgentKey, hash: string, prefix: string, origin: Origin): Promise<void> {
    const cacheKey = `${qualifiedId(agent)}:${hash}`;
    if (this.unstoredPrefixes.has(cacheKey)) return;
    this.unstoredPrefixes.set(cacheKey, prefix);
    const storing = this.storeWhenPossible(agent, hash, prefix, origin).finally(() =>
      this.unstoredPrefixes.delete(cacheKey),
    );
    await withTimeout(STORE_WAIT_MS, storing, () => logUnavailable(new Error('The append is slow.'))).catch(
      (error: unknown) => {
        if (!isLogOutage(error)) throw error;
        storing.catch((later: unknown) => this.logger.error({ err: later }, 'could not store a prefix'));
      },
    );
  }

  /** `eventId` is null while the log has yet to take the prefix. */
  async find(agent: AgentKey, hash: string): Promise<StoredPrefix | null> {
    if (!HASH.test(hash)) return null;
    const unstoredPrefix = this.unstoredPrefixes.get(`${qualifiedId(agent)}:${hash}`);
    if (unstoredPrefix !== undefined) return { prefix: unstoredPrefix, eventId: null };
    for await (const { id, data } of this.reader.stream(prefixStream, { ...agent, id: hash }))
      return { prefix: data.prefix, eventId: id };
    return null;
  }

  private async storeWhenPossible(agent: AgentKey, hash: string, prefix: string, cause: Origin): Promise<void> {
    const origin = onBehalfOf(cause, 'prompts');
    const key = { ...agent, id: hash };
    do {
      try {
        if (await this.streams.cached(prefixStream, key)) return;
        await this.streams.execute(prefixStream, key, origin, (isStored) => storePrefix(isStored, prefix));
        return;
      } catch (error) {
        if (!isLogOutage(error)) throw error;
      }
    } while (await sleep(RETRY_MS, this.stopping.signal));
  }
}
