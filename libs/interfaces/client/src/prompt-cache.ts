import { LRUCache } from 'lru-cache';
import { MusterError, MusterUnreachable } from './errors';
import type { Transport } from './transport';
import type { Answer, CallOptions, Input } from './types';

type Prompt = Answer<'getPrompt'>;

export interface CachedPrompt extends Prompt {
  /** Set when Muster could not be asked, so this is the copy from the last call that succeeded. */
  stale?: true;
}

const MAX_PROMPTS = 500;

/** These mean that the prompt is gone, or that access to it was revoked. */
const REVOKING_STATUSES = [401, 403, 404];

/** Revalidates with an ETag on every call, and serves the cached copy during an outage. */
export class PromptCache {
  private readonly cache = new LRUCache<string, { etag: string; prompt: Prompt }>({ max: MAX_PROMPTS });

  constructor(private readonly transport: Transport) {}

  async get(choice: Input<'getPrompt'>, options: CallOptions = {}): Promise<CachedPrompt> {
    const key = JSON.stringify([choice.id, choice.version, choice.label, choice.context]);
    try {
      return await this.fetch(key, choice, options);
    } catch (error) {
      // Clear everything, because one agent may be cached under its id, its name and many contexts.
      if (error instanceof MusterError && REVOKING_STATUSES.includes(error.status)) this.cache.clear();
      const copy = isOutage(error) ? this.cache.get(key) : undefined;
      if (!copy) throw error;
      return { ...structuredClone(copy.prompt), stale: true };
    }
  }

  private async fetch(key: string, choice: Input<'getPrompt'>, options: CallOptions): Promise<Prompt> {
    const cached = this.cache.get(key);
    const headers = { ...options.headers, ...(cached && { 'if-none-match': cached.etag }) };
    // Retry only once when there is a cached copy, so that the run is not kept waiting.
    const {
      status,
      headers: received,
      body: prompt,
    } = await this.transport.send<Prompt>('getPrompt', choice, {
      ...options,
      headers,
      ...(cached && { retries: 1 }),
    });
    if (cached && status === 304) return structuredClone(cached.prompt);
    this.cache.set(key, { etag: received.get('etag') ?? '', prompt: structuredClone(prompt) });
    return prompt;
  }
}

function isOutage(error: unknown): boolean {
  if (error instanceof MusterError) return error.status >= 500 || error.status === 429;
  return error instanceof MusterUnreachable;
}
