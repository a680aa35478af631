import { mapConcurrently } from '@muster/async';
import {
  isAfter,
  streamName,
  workspaceOfStream,
  type DomainEvent,
  type StoredEvent,
  type StreamDefinition,
  type StreamKey,
} from '@muster/domain';
import { isObject } from '@muster/json';
import { badCursor, decodeCursor, encodeCursor, PAGE_SIZE, pageOf, type Page, type PageRequest } from '@muster/paging';
import { decodeEvent, UndecodableEvent, type EventAddress, type LoggedEvent } from './envelope';
import type { EventCatalogue } from './event-catalogue';
import type { EventLog, Position, RecordedEvent } from './event-log';
import { IDENTITY_STREAM, isErasable } from './log-identity';
import { allEvents, streamEvents } from './reading';
import { applyRecorded } from './streams/fold';
import type { DecisionContext } from './streams/stream-command';

const FIRST_RANGE_EVENTS = 4;

/** The one place through which modules read events: one stream's, one workspace's, or the whole log's. */
export class EventReader {
  constructor(
    private readonly log: EventLog,
    private readonly catalogue: EventCatalogue,
  ) {}

  async *stream<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    range?: { from?: number; backwards?: boolean },
  ): AsyncGenerator<LoggedEvent<E>> {
    for await (const event of streamEvents(this.log, streamName(kind.category, key), range)) {
      yield decodeEvent<E, RecordedEvent>(kind, event);
    }
  }

  /** For a `load` step: the events after `after` that the decision's state includes, stored or not. */
  async since<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    after: number,
    { revision, unstored }: DecisionContext<NoInfer<E>>,
  ): Promise<StoredEvent<E>[]> {
    const [lastStored, events] = [revision - unstored.length, [] as StoredEvent<E>[]];
    for await (const event of lastStored > after ? this.stream(kind, key, { from: after + 1 }) : []) {
      if (event.revision > lastStored) break;
      events.push(event);
    }
    return [...events, ...unstored.filter((event) => event.revision > after)];
  }

  /** One page of a stream's events, newest first. */
  async page<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    { limit = PAGE_SIZE.default, cursor }: PageRequest,
    isListed: (event: E) => boolean = () => true,
  ): Promise<Page<LoggedEvent<E>>> {
    const events: LoggedEvent<E>[] = [];
    for await (const event of this.stream(kind, key, { from: parseRevisionCursor(cursor), backwards: true })) {
      if (isListed(event) && events.push(event) > limit) break;
    }
    return pageOf(events, limit, ({ revision }) => encodeCursor([revision - 1]));
  }

  /** Each of a stream's events, oldest first, with the state after it. */
  async *replay<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
  ): AsyncGenerator<{ event: LoggedEvent<E>; state: State }> {
    let state = kind.initial;
    for await (const recorded of streamEvents(this.log, streamName(kind.category, key))) {
      const step = applyRecorded(kind, state, recorded);
      state = step.state;
      yield step;
    }
  }

  /** A stream's state at a time. The replay stops at the first later event, since clocks can differ. */
  async stateAsOf<State, E extends DomainEvent>(
    kind: StreamDefinition<State, E>,
    key: StreamKey,
    time: Date,
  ): Promise<State> {
    let then = kind.initial;
    for await (const { event, state } of this.replay(kind, key)) {
      if (isAfter(event, time)) break;
      then = state;
    }
    return then;
  }

  /** Every event of the log, or those after a position, oldest first and not decoded. */
  all(after?: Position): AsyncGenerator<RecordedEvent> {
    return allEvents(this.log, after);
  }

  /** The events at these positions, which rise. Undefined for each that the log no longer has. */
  async atPositions(positions: Position[]): Promise<(RecordedEvent | undefined)[]> {
    const found = new Map<Position, RecordedEvent>();
    // One read serves all that lie close together. The others are fetched singly, and not what lies between them.
    for (let [next, limit] = [0, FIRST_RANGE_EVENTS]; next < positions.length; limit = 2 * (positions.length - next)) {
      if (!(await this.log.eventAt(positions[next] as Position))) break;
      const { events } = await this.log.readAll({ from: positions[next], limit });
      for (const event of events) found.set(event.position, event);
      const covered = positions.slice(next).filter((position) => found.has(position)).length;
      next += covered;
      if (2 * covered < events.length) break;
    }
    return mapConcurrently(positions, async (position) => found.get(position) ?? this.log.eventAt(position));
  }

  /** One event, not decoded. */
  async at({ stream, revision }: EventAddress): Promise<RecordedEvent | undefined> {
    return (await this.log.readStream(stream, { from: revision, limit: 1 })).events[0];
  }

  /** Whether this process can decode the event as it is stored now. It may have been repaired. */
  async canDecode(address: EventAddress): Promise<boolean> {
    const event = await this.at(address);
    try {
      if (event) this.catalogue.decode(event);
      return true;
    } catch (error) {
      if (error instanceof UndecodableEvent) return false;
      throw error;
    }
  }

  /** The position of the newest event that subscribers can see. */
  async lastPosition(limit = 1): Promise<Position> {
    const { events } = await this.log.readAll({ backwards: true, limit });
    return events.find(({ stream }) => !isErasable(stream))?.position ?? this.lastPosition(limit * 8);
  }
}

/** Goes by the stream's name, so that an event with a tampered envelope is still found, and fails verification. */
export function owningWorkspaceOf({ stream, metadata }: RecordedEvent): string | undefined {
  const isInstallationWide = stream === IDENTITY_STREAM || (isObject(metadata) && metadata.workspaceId === null);
  return isInstallationWide ? undefined : workspaceOfStream(stream);
}

function parseRevisionCursor(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  const [revision] = decodeCursor(cursor, 1);
  if (typeof revision === 'number' && Number.isSafeInteger(revision) && revision >= 0) return revision;
  throw badCursor();
}
