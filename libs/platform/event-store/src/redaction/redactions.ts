import { EventEmitter } from 'node:events';
import { categoryOf, keyOfStream, streamName } from '@muster/domain';
import { isObject } from '@muster/json';
import { eventHash, isEnvelope } from '../envelope';
import type { EventLog, Position, RecordedEvent } from '../event-log';
import { streamEvents } from '../reading';
import { masksIn, REDACTED_WORKSPACES_CATEGORY, REDACTIONS_CATEGORY, withFieldsMasked, type Mask } from './masks';

/** A request that read before a redaction may fill a cache after it. It is over by this time. */
const REPEAT_AFTER_MS = 5_000;

/** Every redaction that this process knows. `masked` names the streams from which nothing cached may be used again. */
export class Redactions extends EventEmitter<{ masked: [streams: ReadonlySet<string>] }> {
  private readonly byEvent = new Map<string, Mask[]>();
  private readonly countByStream = new Map<string, number>();
  private readonly latestByWorkspace = new Map<string, Position>();
  private readonly seen = new Set<string>();
  private newest: Position = '';

  /** The position of the newest redaction, in one workspace or in all. Empty if there is none. */
  latest(workspaceId?: string): Position {
    return workspaceId === undefined ? this.newest : (this.latestByWorkspace.get(workspaceId) ?? '');
  }

  /** How many masks apply to the stream's events. */
  countIn(stream: string): number {
    return this.countByStream.get(stream) ?? 0;
  }

  /** The first mask of each event that has one. */
  get masked(): Mask[] {
    return [...this.byEvent.values()].flatMap(([first]) => first ?? []);
  }

  async load(log: EventLog): Promise<void> {
    const events: RecordedEvent[] = [];
    for await (const { data } of streamEvents(log, streamName(REDACTED_WORKSPACES_CATEGORY, { workspaceId: null }))) {
      const stream = streamName(REDACTIONS_CATEGORY, { workspaceId: isObject(data) ? String(data.workspaceId) : '' });
      for await (const event of streamEvents(log, stream)) events.push(event);
    }
    for (const event of events) this.add(event);
  }

  /** For a log that was restored, whose positions now mean other events. The masks stay. */
  forgetPositions(): void {
    this.latestByWorkspace.clear();
    this.newest = '';
  }

  add(event: RecordedEvent): void {
    const { id, stream, position } = event;
    if (categoryOf(stream) !== REDACTIONS_CATEGORY) return;
    const workspaceId = keyOfStream(stream);
    if (position > this.latest(workspaceId)) this.latestByWorkspace.set(workspaceId, position);
    if (position > this.newest) this.newest = position;
    if (this.seen.has(id)) return;
    this.seen.add(id);

    const masks = masksIn(event.data);
    for (const mask of masks) {
      this.byEvent.set(mask.eventId, [...(this.byEvent.get(mask.eventId) ?? []), mask]);
      this.countByStream.set(mask.stream, this.countIn(mask.stream) + 1);
    }
    const streams = new Set(masks.map((mask) => mask.stream));
    this.emit('masked', streams);
    setTimeout(() => this.emit('masked', streams), REPEAT_AFTER_MS).unref();
  }

  /** An event whose bytes were purged is already masked, and its hash says so. */
  apply(event: RecordedEvent): RecordedEvent {
    let masked = event;
    for (let left = this.byEvent.get(event.id) ?? []; left.length > 0 && isEnvelope(masked.metadata);) {
      const hash = eventHash({ ...masked, metadata: masked.metadata });
      const next = left.find(({ unmaskedHash }) => unmaskedHash === hash);
      if (!next) break;
      masked = withFieldsMasked(masked, next.fields);
      left = left.filter((mask) => mask !== next);
    }
    return masked;
  }
}
