import type { RecordedEvent } from '../event-log';

/** An event as a store gives it, with its data and metadata still JSON text. */
export interface StoredText extends Omit<RecordedEvent, 'bytes'> {
  data: string;
  metadata: string;
}

export type ParseEvent = (stored: StoredText) => RecordedEvent;

export function parsedEvent({ stream, revision, id, type, position, data, metadata }: StoredText): RecordedEvent {
  const bytes = data.length + metadata.length;
  return { stream, revision, id, type, position, bytes, data: parseOrKeep(data), metadata: parseOrKeep(metadata) };
}

/** Parses the event only if somebody reads its data or its metadata. */
export function unparsedEvent(stored: StoredText): RecordedEvent {
  const { stream, revision, id, type, position } = stored;
  let parsed: RecordedEvent | undefined;
  return {
    stream,
    revision,
    id,
    type,
    position,
    bytes: stored.data.length + stored.metadata.length,
    get data(): unknown {
      return (parsed ??= parsedEvent(stored)).data;
    },
    get metadata(): unknown {
      return (parsed ??= parsedEvent(stored)).metadata;
    },
  };
}

/** A damaged event arrives as its text. Only the readers that need that event then fail. */
function parseOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
