import { Unavailable } from '@muster/domain';

/**
 * A place in the whole log: the commit and the prepare position, as 16 hex digits each.
 * Positions rise but are not dense, and compare as plain strings.
 */
export type Position = string;

export function toPosition(commit: bigint | number, prepare: bigint | number = commit): Position {
  return commit.toString(16).padStart(16, '0') + prepare.toString(16).padStart(16, '0');
}

export function parsePosition(position: Position): { commit: bigint; prepare: bigint } {
  return { commit: BigInt(`0x${position.slice(0, 16)}`), prepare: BigInt(`0x${position.slice(16)}`) };
}

/** Validates a position from outside, since EventStoreDB throws on a malformed one. */
export function isPosition(text: string): boolean {
  return /^([0-7][0-9a-f]{15}){2}$/.test(text) && text.slice(16) <= text.slice(0, 16);
}

/** The revision of a stream that has no events. Its first event gets revision 0. */
export const NO_STREAM = -1;

/** EventStoreDB takes 1 MiB in one append. This leaves room for its own framing. */
export const MAX_APPEND_BYTES = 1_000_000;

/** An operation that has not succeeded by then fails, so a request is answered within 5 s. */
export const LOG_TIMEOUT_MS = 4_000;

/** A read ends early past this size, so that a page of large events stays small. */
export const MAX_SLICE_BYTES = 4 * 1024 * 1024;

export interface NewEvent {
  id: string;
  type: string;
  data: unknown;
  metadata: unknown;
}

export interface RecordedEvent extends NewEvent {
  stream: string;
  revision: number;
  position: Position;
  bytes: number;
}

export interface Append {
  stream: string;
  expectedRevision: number;
  events: NewEvent[];
}

export interface ReadOptions<From> {
  /** Included in the result. If omitted, the read starts at the beginning or, backwards, at the end. */
  from?: From;
  limit: number;
  backwards?: boolean;
}

export interface Slice {
  events: RecordedEvent[];
  more: boolean;
}

/** An append-only log with EventStoreDB's semantics. Any call may fail with `Unavailable`. */
export abstract class EventLog {
  /**
   * Stores all the events or none, durably, and gives the last one's position.
   * Repeating an append that was stored succeeds again and stores nothing; only ids are compared.
   */
  abstract append(append: Append): Promise<Position>;

  abstract readStream(stream: string, options: ReadOptions<number>): Promise<Slice>;

  abstract readAll(options: ReadOptions<Position>): Promise<Slice>;

  abstract eventAt(position: Position): Promise<RecordedEvent | undefined>;

  /** The position of the last event, if the store can tell for less than a read of a stream costs. */
  abstract lastPosition(): Promise<Position | undefined>;

  /** Every event after a position, old then new. Ends on abort; throws when the connection is lost. */
  abstract subscribe(after: Position | undefined, signal: AbortSignal): AsyncIterable<RecordedEvent>;

  /** Hides a stream's events below a revision from its reads. Always leave the last one. */
  abstract truncate(stream: string, before: number): Promise<void>;

  /** Throws if the store could not take an append now. It adds no event. */
  abstract probe(): Promise<void>;

  abstract close(): Promise<void>;
}

export class WrongRevision extends Error {
  override readonly name = 'WrongRevision';

  constructor({ stream, expectedRevision }: Append) {
    super(`The stream ${stream} is not at revision ${expectedRevision}.`);
  }
}

export function logUnavailable(cause: unknown): Unavailable {
  return new Unavailable('event_log_unavailable', 'The event log does not answer.', { cause });
}

export function isLogOutage(error: unknown): error is Unavailable {
  return error instanceof Unavailable && error.code === 'event_log_unavailable';
}

export function eventBytes({ id, type, data, metadata }: NewEvent): number {
  return Buffer.byteLength(JSON.stringify([id, type, data, metadata]));
}

export interface EncodedAppend extends Append {
  events: Record<keyof NewEvent, string>[];
}

/** Serialises an append, and refuses an empty or oversized one, which a store would mishandle. */
export function encodeAppend({ stream, expectedRevision, events }: Append): EncodedAppend {
  if (events.length === 0) throw new RangeError(`An append to ${stream} has no events.`);
  const encoded = events.map(({ id, type, data, metadata }) => ({
    id,
    type,
    data: JSON.stringify(data),
    metadata: JSON.stringify(metadata),
  }));
  const bytes = encoded.flatMap(Object.values<string>).reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  if (bytes > MAX_APPEND_BYTES) {
    throw new RangeError(`An append to ${stream} has ${bytes} bytes; the limit is ${MAX_APPEND_BYTES}.`);
  }
  return { stream, expectedRevision, events: encoded };
}

export class SliceBuilder {
  private readonly events: RecordedEvent[] = [];
  private bytes = 0;

  constructor(private readonly limit: number) {}

  get full(): boolean {
    return this.events.length >= this.limit || this.bytes >= MAX_SLICE_BYTES;
  }

  get isOverSize(): boolean {
    return this.full && this.events.length < this.limit;
  }

  add(event: RecordedEvent): void {
    if (this.full) return;
    this.events.push(event);
    this.bytes += event.bytes;
  }

  build(): Slice {
    return { events: this.events, more: this.full };
  }
}
