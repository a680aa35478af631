import {
  categoryOf,
  Refused,
  schemaVersionOf,
  Unavailable,
  type AnyStreamDefinition,
  type DomainEvent,
  type Envelope,
  type Origin,
  type StoredEvent,
  type StreamDefinition,
  type StreamKey,
} from '@muster/domain';
import { canonicalJson, isObject, ownValue, sha256 } from '@muster/json';
import type { Position, RecordedEvent } from './event-log';

const HASH_BYTES = ',"hash":""'.length + 64;

export type LoggedEvent<E extends DomainEvent> = StoredEvent<E> & { position: Position };

export interface ChainEnd {
  stream: string;
  revision: number;
  hash: string | null;
}

export interface EventContext {
  key: StreamKey;
  origin: Origin;
  time: Date;
}

type Hashable = Pick<RecordedEvent, 'id' | 'stream' | 'revision' | 'type' | 'data'> & {
  metadata: Omit<Envelope, 'hash'>;
};

/** Covers everything but the hash itself and the log position, so that it survives a move to another store. */
export function eventHash(event: Hashable): string {
  return sha256(hashedText(event));
}

function hashedText({ id, stream, revision, type, data, metadata }: Hashable): string {
  const unhashed = Object.assign({}, metadata, { hash: undefined });
  return canonicalJson({ data, id, metadata: unhashed, revision, stream, type });
}

/** Wraps a new event in its envelope, and chains it to `end`. `bytes` is an upper bound on its stored size. */
export function chainEvent<E extends DomainEvent>(
  kind: AnyStreamDefinition,
  event: E,
  id: string,
  end: ChainEnd,
  { key, origin, time }: EventContext,
): StoredEvent<E> & { bytes: number } {
  const metadata = {
    schemaVersion: schemaVersionOf(kind.events[event.type]),
    workspaceId: key.workspaceId,
    agentId: key.agentId ?? null,
    actor: origin.actor,
    time: time.toISOString(),
    correlationId: origin.correlationId,
    causationId: origin.causationId,
    ...(origin.traceparent !== undefined && { traceparent: origin.traceparent }),
    previousHash: end.hash,
    hash: '',
  };
  const { type, data } = event;
  const stored = { type, data, id, stream: end.stream, revision: end.revision + 1, metadata, bytes: 0 };
  const covered = Buffer.from(hashedText(stored));
  metadata.hash = sha256(covered);
  stored.bytes = covered.length + HASH_BYTES;
  return stored as StoredEvent<E> & { bytes: number };
}

export interface EventAddress {
  stream: string;
  revision: number;
}

/** It gives 503, because a process of a later release may be able to read the event. */
export class UndecodableEvent extends Unavailable {
  override readonly name = 'UndecodableEvent';
  readonly event: EventAddress;

  constructor({ type, revision, stream }: EventAddress & { type: string }, reason: string) {
    super('unreadable_event', `Cannot read ${type} at revision ${revision} of ${stream}: ${reason}.`);
    this.event = { stream, revision };
  }
}

/** Call this when code throws on these events. If one fails its hash, it returns an error that names that event. */
export function explainIfDamaged(events: readonly RecordedEvent[], error: unknown): unknown {
  if (error instanceof Refused || error instanceof Unavailable) return error;
  const damaged = events.find(
    ({ metadata, ...event }) => isEnvelope(metadata) && eventHash({ ...event, metadata }) !== metadata.hash,
  );
  return damaged ? new UndecodableEvent(damaged, 'it does not match its hash') : error;
}

/** Upcasts a stored event to the current schema. Throws if this release does not know it. */
export function decodeEvent<E extends DomainEvent, R extends Omit<RecordedEvent, 'position' | 'bytes'>>(
  kind: StreamDefinition<unknown, E> | AnyStreamDefinition,
  recorded: R,
): StoredEvent<E> & Omit<R, keyof StoredEvent<DomainEvent>> {
  const { data, metadata } = recorded;
  const type = ownValue(kind.events, recorded.type);
  if (!type) throw new UndecodableEvent(recorded, 'this release does not know its type');
  if (!isObject(data)) throw new UndecodableEvent(recorded, 'its data is not a JSON object');
  if (!isEnvelope(metadata)) throw new UndecodableEvent(recorded, 'it has no envelope');

  const upcasts = type.upcasts ?? [];
  if (metadata.schemaVersion > schemaVersionOf(type)) {
    throw new UndecodableEvent(recorded, `schema version ${metadata.schemaVersion} needs a later release`);
  }
  const lifted = upcasts.slice(metadata.schemaVersion - 1).reduce<object>((old, lift) => lift(old as never), data);
  return { ...recorded, data: lifted } as unknown as StoredEvent<E> & R;
}

export function decodeIfIn<E extends DomainEvent>(
  kinds: readonly AnyStreamDefinition[],
  recorded: RecordedEvent,
): LoggedEvent<E> | undefined {
  const category = categoryOf(recorded.stream);
  const kind = kinds.find((candidate) => candidate.category === category);
  return kind && decodeEvent<E, RecordedEvent>(kind, recorded);
}

/** False for an event that another program wrote, or whose metadata is damaged. */
export function isEnvelope(metadata: unknown): metadata is Envelope {
  return (
    isObject(metadata) &&
    Number.isInteger(metadata.schemaVersion) &&
    typeof metadata.hash === 'string' &&
    typeof metadata.time === 'string' &&
    isObject(metadata.actor)
  );
}
