import type { Conflict, Diff } from '@muster/agents';
import { Refused } from '@muster/domain';
import type { Json } from '@muster/json';
import { FileError } from '@muster/yaml';

export interface ImportError {
  code: string;
  message: string;
  /** Null where the cause is not on one line. */
  line: number | null;
}

/** Something that the file and Muster have both changed since the last import. For a text, only the lines in question. */
export interface ImportConflict {
  field: string;
  base: Json;
  file: Json;
  muster: Json;
}

export interface ImportItem {
  /** As it was sent. */
  path: string;
  /** A companion is another file of an agent's or a skill's folder, and shares its outcome. */
  kind: 'agent' | 'skill' | 'companion' | 'other';
  outcome: 'created' | 'updated' | 'unchanged' | 'conflict' | 'failed' | 'skipped';
  /** Null for a skill, and for an agent that does not exist. */
  agentId: string | null;
  /** The agent's handle, or the skill's slug. */
  name: string | null;
  /** For a skipped file, the reason. */
  warnings: string[];
  error: ImportError | null;
  /** What an update changes. */
  diff: Diff | null;
  /** With `prefer`, those that it settled. */
  conflicts: ImportConflict[];
  /** The fields in which a change made in Muster stays, so that they differ from the file. */
  kept: string[];
  movedFrom: string | null;
}

/** A file of an earlier import from this source that is not in this one. */
export interface MissingFile {
  path: string;
  kind: 'agent' | 'skill';
  agentId: string | null;
  name: string;
  archived: boolean;
}

export interface ImportReport {
  /** One for each file, in the order in which they were sent. */
  items: ImportItem[];
  missing: MissingFile[];
}

export type FileResult = Pick<ImportItem, 'outcome'> & Partial<Omit<ImportItem, 'path' | 'kind'>>;

export function itemOf(path: string, kind: ImportItem['kind'], result: FileResult): ImportItem {
  const empty = { agentId: null, name: null, warnings: [], error: null, diff: null, conflicts: [], kept: [] };
  return { path, kind, ...empty, movedFrom: null, ...result };
}

export function importConflicts(conflicts: Conflict[]): ImportConflict[] {
  return conflicts.map(({ field, base, current, incoming }) => ({ field, base, file: incoming, muster: current }));
}

/** Turns a problem with one file into that file's result. Other errors fail the whole request. */
export function failedResult(error: unknown, lines: ReadonlyMap<string, number> = new Map()): FileResult {
  if (error instanceof FileError) {
    const message = `The file ${error.message}.`;
    return { outcome: 'failed', error: { code: 'invalid_file', message, line: error.line } };
  }
  if (!(error instanceof Refused)) throw error;
  const line = lines.get(error.errors[0]?.path.split('.')[0] ?? '') ?? null;
  return { outcome: 'failed', error: { code: error.code, message: error.message, line } };
}

export function changedMeanwhile(noun: 'agent' | 'skill'): Refused {
  return Refused.conflict('changed_meanwhile', `The ${noun} was changed while the import ran. Import the file again.`);
}
