import { createParser } from 'eventsource-parser';
import { MusterUnreachable } from './errors';
import { isTransient, pause } from './retry';
import type { Transport } from './transport';
import type { Answer, Input, MusterEvent } from './types';

export interface FollowOptions {
  /** Ends the iteration quietly. */
  signal?: AbortSignal;
  /** Called when a connection fails or ends, before reconnecting. */
  onInterruption?: (cause: unknown) => void;
  /** Called each time a connection is established. */
  onConnect?: () => void;
}

const RECONNECT_MS = 1_000;

/** The server sends something at least every 15 s, so a connection that is silent for this long is dead. */
const IDLE_TIMEOUT_MS = 45_000;

/** Yields every event once, in order, across reconnections and restarts. Throws only if the server refuses. */
export async function* follow(
  transport: Transport,
  filter: Input<'streamEvents'> = {},
  { signal, onInterruption, onConnect }: FollowOptions = {},
): AsyncGenerator<MusterEvent, void> {
  let { after } = filter;
  while (!signal?.aborted) {
    const connection = new AbortController();
    const disconnect = (): void => connection.abort();
    signal?.addEventListener('abort', disconnect);
    try {
      const call = { signal: connection.signal, retries: 0 };
      // Resolve `now` to a cursor once, or a reconnection would skip the events in between.
      if (after === 'now') {
        const page = await transport.send<Answer<'listEvents'>>('listEvents', { ...filter, limit: 1 }, call);
        after = page.body.nextCursor;
      }
      const response = await transport.open('streamEvents', { ...filter, after }, call);
      onConnect?.();
      for await (const event of eventsOf(response, transport.url, disconnect)) {
        if (signal?.aborted) return;
        after = event.cursor;
        yield event;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!isTransient(error)) throw error;
      onInterruption?.(error);
    } finally {
      signal?.removeEventListener('abort', disconnect);
      disconnect();
    }
    await pause(RECONNECT_MS, signal);
  }
}

/** The feed has no end, so this always ends by throwing. */
async function* eventsOf(response: Response, url: string, disconnect: () => void): AsyncGenerator<MusterEvent> {
  const arrived: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(data) });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const watchdog = setTimeout(disconnect, IDLE_TIMEOUT_MS);
    const { done, value } = await reader
      .read()
      .catch((error: unknown) => Promise.reject(new MusterUnreachable(url, error)))
      .finally(() => clearTimeout(watchdog));
    if (done) break;
    parser.feed(value);
    for (const data of arrived.splice(0)) yield JSON.parse(data) as MusterEvent;
  }
  throw new MusterUnreachable(url, new Error('The server ended the stream.'));
}
