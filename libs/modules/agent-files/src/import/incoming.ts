import type { Side, StoredFile } from '@muster/agents';
import type { Caller } from '@muster/identity';
import type { FileContent } from '../files/file-store.service';
import type { ExportOf, ReadFile } from '../format/agent-file';
import type { FileResult, MissingFile } from './import-report';
import type { ImportSource } from './source';

/** An agent's or a skill's file, read, with the rest of its folder. */
export type Incoming<File extends ReadFile> = File & {
  sha256: string;
  /** Undefined if the request does not say what else the folder holds. */
  companions: StoredFile[] | undefined;
  /** The bytes of the file and its companions. */
  contents: FileContent[];
  /** The agent that the request names for this file. */
  target?: ExportOf;
};

export interface ImportContext {
  caller: Caller;
  source: ImportSource;
  dryRun: boolean;
  allowCapRaise: boolean;
  /** Without one, a conflict changes nothing. */
  preferred: Side | undefined;
  /** The paths of files that could not be read. A reference to one must not fall to a namesake further off. */
  unreadable: ReadonlySet<string>;
  onImported: () => void;
}

export interface Imported {
  results: Map<ReadFile, FileResult>;
  missing: MissingFile[];
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : 1;
}

/** As a file browser sorts, with `lead/` before `lead-2/`. */
export function byFolderAndName(a: { path: string }, b: { path: string }): number {
  return a.path.replaceAll('/', '\0') < b.path.replaceAll('/', '\0') ? -1 : 1;
}
