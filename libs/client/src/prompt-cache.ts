import { LRUCache } from 'lru-cache';
import { MusterError } from './errors';
import type { Transport } from './transport';
import type { Answer, CallOptions, Input } from './types';

type Prompt = Answer<'getPrompt'>;

const MAX_PROMPTS = 500;

/** Asks the server every time, so it is never stale, and saves the transfer while the prompt is the same. */
export class PromptCache {
  private readonly held = new LRUCache<string, { etag: string; prompt: Prompt }>({ max: MAX_PROMPTS });

  constructor(private readonly transport: Transport) {}

  async get(choice: Input<'getPrompt'>, options: CallOptions = {}): Promise<Prompt> {
    const key = JSON.stringify([choice.id, choice.version, choice.label, choice.context]);
    const held = this.held.get(key);
    const headers = { ...options.headers, ...(held && { 'if-none-match': held.etag }) };
    const response = await this.transport
      .send('getPrompt', choice, { ...options, headers })
      .catch((error: unknown) => {
        if (error instanceof MusterError && error.status === 404) this.held.delete(key);
        throw error;
      });
    if (held && response.status === 304) return structuredClone(held.prompt);
    const prompt = (await response.json()) as Prompt;
    this.held.set(key, { etag: response.headers.get('etag') ?? '', prompt: structuredClone(prompt) });
    return prompt;
  }
}
