import type { ChainedEvent } from './faults';
import { isObject, keysOf, measureJson, omit, unicodeEscape } from '@muster/json';
import { isFullExportEvent } from '../exports/export.events';
import { HistoryVerifier, type Verification, type VerifierOptions } from './history-verifier';
import { repeatsKey } from './repeated-keys';

/** A stored event with its line number in the export. No hash covers the number. */
export interface ExportedEvent extends ChainedEvent {
  sequence: number;
}

export interface ExportVerification extends Verification {
  /** False for an export that was filtered or cut short, whose chains may well be intact. */
  isWhole: boolean;
}

const EXPORTED_KEYS = ['sequence', 'id', 'stream', 'revision', 'type', 'data', 'metadata'] as const;

/** Deeper than anything that Muster stores, but not deep enough to overflow the stack. */
const MAX_LINE_DEPTH = 128;

/** JSON allows these in a string, and some readers of lines would break there. */
const LINE_BREAKS = /[\u0085\u2028\u2029]/g;

export function ndjsonLine({ id, stream, revision, type, data, metadata }: ChainedEvent, sequence: number): string {
  const exported: ExportedEvent = { sequence, id, stream, revision, type, data, metadata };
  return `${JSON.stringify(exported).replace(LINE_BREAKS, unicodeEscape)}\n`;
}

export async function* readExport(
  lines: AsyncIterable<string>,
): AsyncGenerator<{ line: number; text: string; event?: ExportedEvent }> {
  let line = 0;
  for await (const text of lines) {
    line++;
    if (text.trim() !== '') yield { line, text, event: parseExportLine(text.trim()) };
  }
}

export async function verifyExport(
  lines: AsyncIterable<string>,
  options: VerifierOptions = {},
): Promise<ExportVerification> {
  const verifier = new HistoryVerifier(options);
  let expectedSequence = 1;
  let isWhole = false;
  for await (const { line, text, event } of readExport(lines)) {
    isWhole = event !== undefined && isFullExportEvent(event);
    if (!event) {
      verifier.report({ code: 'unreadable', message: 'This is not an event of an NDJSON export.', line });
      expectedSequence++;
      continue;
    }
    verifier.add(event, line);
    const addition = unhashedContentOf(event, text);
    if (addition) {
      const { type, stream, revision } = event;
      const message = `${type} at revision ${revision} of ${stream} has ${addition}, which no hash covers.`;
      verifier.report({ code: 'changed', message, stream, revision, line });
    }
    if (event.sequence !== expectedSequence) {
      const message = `The export's event ${event.sequence} stands where its event ${expectedSequence} is due.`;
      verifier.report({ code: event.sequence > expectedSequence ? 'missing' : 'reordered', message, line });
    }
    expectedSequence = event.sequence + 1;
  }
  if (expectedSequence === 1) verifier.report({ code: 'unreadable', message: 'The file holds no events.' });
  const result = { ...verifier.finish(), isWhole };
  if (isWhole || options.allowPartial || result.faults.some(({ code }) => code === 'unreadable')) return result;
  const message = 'The export was filtered or cut short, so it is not the whole history.';
  return { ...result, ok: false, faults: [{ code: 'partial', message }, ...result.faults] };
}

/** Describes anything in the line that a reader would see but the hash does not cover. */
function unhashedContentOf(event: ExportedEvent, text: string): string | undefined {
  const [unknown] = keysOf<Record<string, unknown>>(omit(event, EXPORTED_KEYS));
  if (unknown !== undefined) return `the added key ${JSON.stringify(unknown.slice(0, 80))}`;
  return repeatsKey(text, event) ? 'a second value for a key' : undefined;
}

function parseExportLine(text: string): ExportedEvent | undefined {
  if (measureJson(Buffer.from(text), MAX_LINE_DEPTH).tooDeep) return undefined;
  try {
    const value: unknown = JSON.parse(text, refusingInfinity);
    const isEvent =
      isObject(value) &&
      [value.id, value.stream, value.type].every((member) => typeof member === 'string') &&
      [value.sequence, value.revision].every(Number.isSafeInteger);
    return isEvent ? (value as unknown as ExportedEvent) : undefined;
  } catch {
    return undefined;
  }
}

/** `1e999` is JSON, and has no canonical form to hash. */
function refusingInfinity(_: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new RangeError('The number is too large.');
  return value;
}
