import { createParser } from 'eventsource-parser';
import { MusterError, MusterUnreachable } from './errors';
import { PASSING_STATUSES, type Transport } from './transport';
import type { Answer, Input, MusterEvent } from './types';

export interface FollowOptions {
  /** Ends the iteration quietly. */
  signal?: AbortSignal;
  /** Told of each broken connection, before it is made again. */
  onInterruption?: (cause: unknown) => void;
  /** Told each time that a connection stands. */
  onConnect?: () => void;
}

const RECONNECT_MS = 1_000;

/** The server speaks at least every 15 s, so a connection that is silent for this long is dead. */
const SILENCE_MS = 45_000;

/** Every event once, in order, across broken connections and restarts. It throws only when it is refused. */
export async function* follow(
  transport: Transport,
  filter: Input<'streamEvents'> = {},
  { signal, onInterruption, onConnect }: FollowOptions = {},
): AsyncGenerator<MusterEvent, void> {
  let { after } = filter;
  while (!signal?.aborted) {
    const connection = new AbortController();
    const hangUp = (): void => connection.abort();
    signal?.addEventListener('abort', hangUp);
    try {
      const call = { signal: connection.signal };
      // After a break, `now` would be a later one, and skip what came between.
      if (after === 'now') {
        const page = await transport.send('listEvents', { ...filter, limit: 1 }, call);
        after = ((await page.json()) as Answer<'listEvents'>).nextCursor;
      }
      const response = await transport.send('streamEvents', { ...filter, after }, call);
      onConnect?.();
      for await (const event of eventsOf(response, hangUp)) {
        if (signal?.aborted) return;
        after = event.cursor;
        yield event;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!isPassing(error)) throw error;
      onInterruption?.(error);
    } finally {
      signal?.removeEventListener('abort', hangUp);
      hangUp();
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

async function* eventsOf(response: Response, hangUp: () => void): AsyncGenerator<MusterEvent> {
  const arrived: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(data) });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const watchdog = setTimeout(hangUp, SILENCE_MS);
    const { done, value } = await reader
      .read()
      .catch((error: unknown) => Promise.reject(new MusterUnreachable(new URL(response.url).origin, error)))
      .finally(() => clearTimeout(watchdog));
    if (done) return;
    parser.feed(value);
    for (const data of arrived.splice(0)) yield JSON.parse(data) as MusterEvent;
  }
}

function isPassing(error: unknown): boolean {
  return error instanceof MusterError
    ? PASSING_STATUSES.includes(error.status)
    : error instanceof MusterUnreachable;
}
