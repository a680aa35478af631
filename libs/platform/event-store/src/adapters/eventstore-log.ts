import * as esdb from '@eventstore/db-client';
import { append as plainAppend } from '@eventstore/db-client/dist/streams/appendToStream/append';
import {
  encodeAppend,
  EventLog,
  LOG_TIMEOUT_MS,
  logUnavailable,
  MAX_APPEND_BYTES,
  NO_STREAM,
  SliceBuilder,
  toPosition,
  WrongRevision,
  type Append,
  type Position,
  type ReadOptions,
  type RecordedEvent,
  type Slice,
} from '../event-log';
import { IDENTITY_STREAM } from '../log-identity';
import { BatchAppender } from './batch-appender';
import { EventStoreConnection, type CallAttempt } from './eventstore-connection';
import { oncePerTurn } from './once-per-turn';
import { readEvents } from './read-call';
import { allRequest, streamRequest, subscriptionRequest } from './read-requests';
import { parsedEvent, unparsedEvent, type ParseEvent, type StoredText } from './stored-text';

/** The production log. With a `prefix` on every stream's name, several installations can share a server. */
export class EventStoreLog extends EventLog {
  private readonly connection: EventStoreConnection;
  private readonly batches: BatchAppender;
  private readonly inFlight = new Map<string, Promise<Position>>();

  private readonly sharedLastPosition = oncePerTurn(() => this.readLastPosition());

  constructor(
    url: string,
    private readonly prefix = '',
    /** A subscription's events are then parsed only if they are used. */
    private readonly isLazy = false,
  ) {
    super();
    this.connection = new EventStoreConnection(url);
    this.batches = new BatchAppender(this.connection.client);
  }

  /** The server stalls a duplicate of an in-flight append for 2 s, so duplicates share one call. */
  async append(append: Append): Promise<Position> {
    const key = [append.stream, append.expectedRevision, ...append.events.map(({ id }) => id)].join(' ');
    const sending = this.inFlight.get(key) ?? this.send(append).finally(() => this.inFlight.delete(key));
    this.inFlight.set(key, sending);
    return sending;
  }

  /** A retry sends the same event ids, so the server stores them once. */
  private async send(append: Append): Promise<Position> {
    const sent = { ...append, stream: this.prefix + append.stream };
    const encoded = encodeAppend(sent);
    try {
      const { position } = await this.connection.call((attempt) =>
        this.batches.isSuspended ? this.appendAlone(sent) : this.batches.append(encoded, attempt),
      );
      return position ? toPosition(position.commit, position.prepare) : await this.positionOfRepeated(append);
    } catch (error) {
      throw error instanceof esdb.WrongExpectedVersionError ? new WrongRevision(append) : error;
    }
  }

  readStream(stream: string, options: ReadOptions<number>): Promise<Slice> {
    const request = streamRequest(this.prefix + stream, options);
    return this.connection.call(async (attempt) => {
      const slice = new SliceBuilder(options.limit);
      for await (const text of readEvents(this.connection, request, attempt)) {
        slice.add(this.toEvent(text));
        if (slice.isOverSize) break;
      }
      return slice.build();
    });
  }

  /** The server cannot filter this read, so scan until enough of this installation's events are found. */
  async readAll({ from, limit, backwards }: ReadOptions<Position>): Promise<Slice> {
    const slice = new SliceBuilder(limit);
    // Backwards, the server starts just before the position given.
    const first = backwards && from !== undefined ? await this.eventAt(from) : undefined;
    if (first) slice.add(first);

    const start = from ?? (backwards ? undefined : await this.beginning());
    let seen = first?.position;
    for (let round = 0, ended = false; !ended && !slice.full; round++) {
      const options = { from: seen ?? start, limit: Math.max(limit, round === 0 ? 8 : 500), backwards };
      const scanned = await this.connection.call((attempt) => this.scan(options, attempt));
      for (const { position, event } of scanned.found) {
        if (event && position !== seen) slice.add(event);
        seen = position;
      }
      ended = scanned.ended;
    }
    return slice.build();
  }

  async eventAt(position: Position): Promise<RecordedEvent | undefined> {
    return this.connection.call(async (attempt) => {
      try {
        const { found } = await this.scan({ from: position, limit: 1 }, attempt);
        return found.find((record) => record.position === position)?.event;
      } catch (error) {
        if (isBadPosition(error)) return undefined;
        throw error;
      }
    });
  }

  lastPosition(): Promise<Position | undefined> {
    return this.sharedLastPosition();
  }

  async *subscribe(after: Position | undefined, signal: AbortSignal): AsyncGenerator<RecordedEvent> {
    const attempt: CallAttempt = {};
    const abandon = (): unknown => attempt.onAbandoned?.();
    signal.addEventListener('abort', abandon);
    try {
      signal.throwIfAborted();
      const parse = this.isLazy ? unparsedEvent : parsedEvent;
      for await (const text of readEvents(this.connection, subscriptionRequest(after, this.prefix), attempt)) {
        if (this.isOurs(text.stream)) yield this.toEvent(text, parse);
      }
    } catch (error) {
      if (!signal.aborted) throw logUnavailable(error);
    } finally {
      signal.removeEventListener('abort', abandon);
    }
    if (!signal.aborted) throw logUnavailable(new Error('The server ended the subscription.'));
  }

  async truncate(stream: string, before: number): Promise<void> {
    const { client, callOptions } = this.connection;
    await this.connection.call(() =>
      client.setStreamMetadata(this.prefix + stream, { truncateBefore: before }, callOptions),
    );
  }

  async probe(): Promise<void> {
    await this.readStream(IDENTITY_STREAM, { limit: 1 });
  }

  close(): Promise<void> {
    return this.connection.client.dispose();
  }

  /** Not `appendToStream`, which would pick the client's own batch transport: see `BatchAppender`. */
  private appendAlone({ stream, expectedRevision, events }: Append): Promise<esdb.AppendResult> {
    const { client, callOptions } = this.connection;
    return plainAppend.call(
      client,
      stream,
      events.map((event) => esdb.jsonEvent(event as esdb.JSONEventType & { id: string })),
      {
        ...callOptions,
        expectedRevision: expectedRevision === NO_STREAM ? esdb.NO_STREAM : BigInt(expectedRevision),
        deadline: LOG_TIMEOUT_MS,
        batchAppendSize: MAX_APPEND_BYTES,
      },
    );
  }

  /** Undefined if the last event is the server's or another installation's, as finding ours could take a long scan. */
  private async readLastPosition(): Promise<Position | undefined> {
    const { found } = await this.connection.call((attempt) => this.scan({ limit: 1, backwards: true }, attempt));
    return found[0]?.event?.position;
  }

  private async beginning(): Promise<Position | undefined> {
    return (await this.readStream(IDENTITY_STREAM, { limit: 1 })).events[0]?.position;
  }

  private async scan(
    options: ReadOptions<Position>,
    attempt: CallAttempt,
  ): Promise<{ found: { position: Position; event?: RecordedEvent }[]; ended: boolean }> {
    const found = [];
    const ours = new SliceBuilder(Infinity);
    for await (const text of readEvents(this.connection, allRequest(options), attempt)) {
      const event = this.isOurs(text.stream) ? this.toEvent(text) : undefined;
      found.push({ position: text.position, event });
      if (event) ours.add(event);
      if (ours.full) return { found, ended: false };
    }
    return { found, ended: found.length < options.limit };
  }

  /** The server returns no position when it recognises a duplicate append, so read the stream to find it. */
  private async positionOfRepeated(append: Append): Promise<Position> {
    const from = append.expectedRevision + append.events.length;
    const [last] = (await this.readStream(append.stream, { from, limit: 1 })).events;
    if (!last || last.id !== append.events.at(-1)?.id) throw new WrongRevision(append);
    return last.position;
  }

  private isOurs(streamId: string): boolean {
    return streamId.startsWith(this.prefix) && !streamId.startsWith('$');
  }

  private toEvent(text: StoredText, parse: ParseEvent = parsedEvent): RecordedEvent {
    return parse({ ...text, stream: text.stream.slice(this.prefix.length) });
  }
}

/** A position inside a record comes from a bad cursor, so it is not an outage. */
function isBadPosition(error: unknown): boolean {
  return error instanceof esdb.UnknownError && error.message.includes('InvalidPosition');
}
