import { REDACTED } from '@muster/domain';
import { isObject, ownValue, type JsonPath } from '@muster/json';

/** The parts of one text that are masked. */
export interface MaskedField {
  /** From the event's top, so it starts with `data` or `metadata`. */
  path: JsonPath;
  /** Each is a start and an end, in UTF-16 code units, in order. */
  ranges: [number, number][];
}

/** How to mask one event. It names places, and never the text. */
export interface Mask {
  eventId: string;
  stream: string;
  revision: number;
  /** The hash in the event's envelope, which chains and seals go on using. */
  hash: string;
  /** The hash of the content that this applies to. It differs from `hash` if an earlier redaction masked the event. */
  unmaskedHash: string;
  maskedHash: string;
  fields: MaskedField[];
}

/** One stream for each workspace. Its events have `masks`. */
export const REDACTIONS_CATEGORY = 'redactions';

/** One stream, which names each workspace before its first redaction. A process that starts finds them all by it. */
export const REDACTED_WORKSPACES_CATEGORY = 'redactedworkspaces';

export function withFieldsMasked<Event>(event: Event, fields: MaskedField[]): Event {
  return fields.reduce((masked, { path, ranges }) => replaceAt(masked, path, ranges) as Event, event);
}

/** The masks of a redaction event. One that is damaged has none, and fails verification. */
export function masksIn(data: unknown): Mask[] {
  const isField = (field: unknown): boolean =>
    isObject(field) && Array.isArray(field.path) && Array.isArray(field.ranges) && field.ranges.every(Array.isArray);
  const masks: unknown[] = isObject(data) && Array.isArray(data.masks) ? data.masks : [];
  return masks.filter((mask) => isObject(mask) && Array.isArray(mask.fields) && mask.fields.every(isField)) as Mask[];
}

function replaceAt(value: unknown, [step, ...rest]: JsonPath, ranges: MaskedField['ranges']): unknown {
  if (step === undefined) {
    if (typeof value !== 'string') return value;
    const starts = [0, ...ranges.map(([, end]) => end)];
    return starts.map((start, index) => value.slice(start, ranges[index]?.[0])).join(REDACTED);
  }
  if (Array.isArray(value))
    return value.map((item: unknown, index) => (index === step ? replaceAt(item, rest, ranges) : item));
  return isObject(value) ? { ...value, [step]: replaceAt(ownValue(value, String(step)), rest, ranges) } : value;
}
