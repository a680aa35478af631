import { defineEvent, INTERNAL, type EventOf } from '@muster/domain';

/** A piece of a file. It is kept as text where it can be, so that the history stays readable. */
export interface FilePartStored {
  content: string;
  encoding: 'utf8' | 'base64';
  /** The offset in the file, in bytes, at which this part ends. */
  end: number;
  isLast: boolean;
}

export const fileEvents = { FilePartStored: defineEvent<FilePartStored>(INTERNAL) };

export type FileEvent = EventOf<typeof fileEvents>;
