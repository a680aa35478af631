import { credentialsIn } from '@muster/credentials';
import { Refused } from '@muster/domain';
import { MAX_LIST_VALUES, parseDto, parseJsonBody } from '@muster/http';
import { pick } from '@muster/json';
import 'reflect-metadata';
import { ImportFields } from '../import/import.dto';
import { readFile, type ParsedFile } from './read-file';

/** An error loses its class on the way to another thread, so a refusal goes as data. */
export type ParsedRequest =
  { fields: ImportFields } | { refusal: Pick<Refused, 'kind' | 'code' | 'message' | 'errors'> };

export interface FileToRead {
  kind: 'agent' | 'skill';
  path: string;
  content: Uint8Array;
}

export interface CredentialPlace {
  kind: string;
  line: number;
}

export function parseRequest(body: Uint8Array | undefined): ParsedRequest {
  try {
    return { fields: parseDto(ImportFields, body ? parseJsonBody(body, MAX_LIST_VALUES) : {}) };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { refusal: pick(error, ['kind', 'code', 'message', 'errors']) };
  }
}

export function read({ kind, path, content }: FileToRead): ParsedFile {
  return readFile(kind, path, content);
}

export function findCredential(content: Uint8Array): CredentialPlace | undefined {
  const text = Buffer.from(content).toString();
  const [first] = credentialsIn(text);
  return first && { kind: first.kind, line: text.slice(0, first.start).split('\n').length };
}

export { writeAgentFile } from './write-agent';
export { writeSkillFile } from './write-skill';
