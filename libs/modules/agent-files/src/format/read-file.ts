import { isUtf8 } from 'node:buffer';
import { FileError, keyLines, type MarkdownFile } from '@muster/yaml';
import { failedResult, type FileResult } from '../import/import-report';
import type { AgentFile, LibraryFile } from './agent-file';
import { conflictLine } from './merge-conflict';
import { parseAgentFile, readAgentFile } from './read-agent';
import { parseLibraryFile, readLibraryFile } from './read-skill';

export const MAX_FILE_BYTES = 1024 * 1024;

export type ParsedFile = AgentFile | LibraryFile | FileResult;

export function readFile(kind: 'agent' | 'skill', path: string, bytes: Uint8Array): ParsedFile {
  let file: MarkdownFile | undefined;
  let conflict: number | undefined;
  try {
    const content = textOf(Buffer.from(bytes));
    conflict = conflictLine(content);
    const reading =
      kind === 'skill'
        ? readLibraryFile(path, (file = parseLibraryFile(content)))
        : readAgentFile(path, (file = parseAgentFile(content)));
    // Not a refusal, as a text about git may show such marks on purpose.
    if (conflict) reading.warnings.push(`Line ${conflict} looks like an unresolved merge conflict.`);
    return reading;
  } catch (error) {
    if (conflict && !file && error instanceof FileError && (error.line ?? 0) >= conflict)
      return failedResult(new FileError('has an unresolved merge conflict', conflict));
    return failedResult(error, file && keyLines(file));
  }
}

function textOf(bytes: Buffer): string {
  if (bytes.length > MAX_FILE_BYTES) throw new FileError('is larger than 1 MiB');
  const isText = (part: Buffer): boolean => isUtf8(part) && !part.includes(0);
  if (isText(bytes)) return bytes.toString();
  const lines = bytes.toString('latin1').split('\n');
  const line = lines.findIndex((text) => !isText(Buffer.from(text, 'latin1'))) + 1;
  throw new FileError('holds NUL or bytes that are not UTF-8. Save it as UTF-8 text', line);
}
