import type { StreamDefinition } from '@muster/domain';
import { fileEvents, type FileEvent, type FilePartStored } from './file.events';

/** Small enough for one append, even if JSON must escape every byte. */
export const PART_BYTES = 128 * 1024;

const NEWLINE = 0x0a;

export type FileProgress = Pick<FilePartStored, 'end' | 'isLast'>;

/** One stream for each workspace and hash. The state holds no content, so that files stay out of the state cache. */
export const fileStream: StreamDefinition<FileProgress, FileEvent> = {
  category: 'file',
  events: fileEvents,
  initial: { end: 0, isLast: false },
  evolve: (_, { data: { end, isLast } }) => ({ end, isLast }),
};

/** Goes on from whatever is stored, so two writers of one file, or a crashed one, do no harm. */
export function storeNextPart({ end: start, isLast }: FileProgress, file: Buffer): FileEvent[] {
  if (isLast) return [];
  const room = file.subarray(start, start + PART_BYTES);
  // A part ends with a line where it can, so that no character or word is split.
  const part = start + room.length < file.length ? room.subarray(0, room.lastIndexOf(NEWLINE) + 1 || undefined) : room;
  const encoding = !part.includes(0) && Buffer.from(part.toString()).equals(part) ? 'utf8' : 'base64';
  const end = start + part.length;
  return [
    { type: 'FilePartStored', data: { content: part.toString(encoding), encoding, end, isLast: end === file.length } },
  ];
}
