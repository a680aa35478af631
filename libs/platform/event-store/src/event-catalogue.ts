import {
  categoryOf,
  workspaceOfStream,
  type AnyStreamDefinition,
  type DomainEvent,
  type EventDefinition,
  type EventDefinitions,
} from '@muster/domain';
import { keysOf, ownValue } from '@muster/json';
import { decodeEvent, decodeIfIn, isEnvelope, UndecodableEvent, type LoggedEvent } from './envelope';
import type { RecordedEvent } from './event-log';

/** Every category of stream and every type of event that this release knows. */
export class EventCatalogue {
  /** All event definitions, by type. */
  readonly events: Readonly<EventDefinitions>;
  private readonly byCategory: ReadonlyMap<string, AnyStreamDefinition>;

  constructor(readonly streams: readonly AnyStreamDefinition[]) {
    const events = streams.flatMap((stream) => Object.entries(stream.events));
    this.events = Object.fromEntries(events);
    this.byCategory = new Map(streams.map((stream) => [stream.category, stream]));
    if (this.byCategory.size < streams.length || keysOf(this.events).length < events.length)
      throw new Error('Two streams have the same category, or two events the same type.');
  }

  /** The types that have an `audit` definition. */
  get auditedTypes(): string[] {
    return keysOf(this.events).filter((type) => this.events[type]?.audit);
  }

  definitionOf({ stream, type }: { stream: string; type: string }): EventDefinition<never> | undefined {
    return ownValue(this.byCategory.get(categoryOf(stream))?.events ?? {}, type);
  }

  /**
   * Throws for a type or stream category of a later release, which a reader of all streams must not skip.
   * It lets pass an unknown event that has no envelope: another program on the same server wrote that.
   */
  assertKnown(event: RecordedEvent): void {
    const kind = this.byCategory.get(categoryOf(event.stream));
    if (kind && !ownValue(kind.events, event.type)) decodeEvent(kind, event);
    if (!kind && isEnvelope(event.metadata))
      throw new UndecodableEvent(event, 'this release does not know its stream category');
  }

  /** Decodes an event of any stream. Undefined for another program's event. */
  decode(event: RecordedEvent): LoggedEvent<DomainEvent> | undefined {
    this.assertKnown(event);
    return decodeIfIn(this.streams, event);
  }

  hasCategory(category: string): boolean {
    return this.byCategory.has(category);
  }
}

export function workspaceOfRecorded({ stream, metadata }: RecordedEvent): string {
  return (isEnvelope(metadata) && metadata.workspaceId) || workspaceOfStream(stream);
}
