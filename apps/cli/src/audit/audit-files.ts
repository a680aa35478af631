import { createPublicKey } from 'node:crypto';
import { open, readFile, stat } from 'node:fs/promises';
import { parseProof, repeatsKey, SealFields, type Proof, type Seal } from '@muster/audit';
import { assertStorable, parseDto } from '@muster/http';
import { isObject, measureJson } from '@muster/json';
import { causeOf, Failure } from '../failure';

const MAX_PROOF_BYTES = 16 * 1024 * 1024;
const MAX_PROOF_DEPTH = 128;

export async function* linesOf(file: string): AsyncGenerator<string> {
  try {
    yield* (await open(file)).readLines();
  } catch (error) {
    throw unreadable(file, 'an export', error);
  }
}

export function readSeal(file: string): Promise<Seal> {
  return parseFile(file, 'a seal', (text) => {
    const json: unknown = JSON.parse(text);
    if (repeatsKey(text, json)) throw new Error('It has a second value for a key, which is not signed.');
    return parseDto(SealFields, json);
  });
}

/** Undefined if the file is something else, such as an export. */
export async function readProof(file: string): Promise<Proof | undefined> {
  const stats = await stat(file).catch((error: unknown) =>
    Promise.reject(unreadable(file, 'an export or a proof', error)),
  );
  if (stats.size > MAX_PROOF_BYTES || !stats.isFile()) return undefined;
  return parseFile(file, 'a proof', (text) => {
    const json = parseIfJson(text);
    if (!isObject(json) || json.kind === undefined) return undefined;
    assertStorable({ ...json, event: undefined });
    if (repeatsKey(text, json)) throw new Error('It has a second value for a key, which nothing proves.');
    return parseProof(json);
  });
}

function parseIfJson(text: string): unknown {
  try {
    return measureJson(Buffer.from(text), MAX_PROOF_DEPTH).tooDeep ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Accepts a PEM key, the response of `GET /v1/admin/audit/keys`, or one item of that response. */
export function readKeys(file: string): Promise<string[]> {
  return parseFile(file, 'a public key', (text) => {
    const json = (text.startsWith('{') ? JSON.parse(text) : { publicKey: text.replace(/\s*\n/g, '\n') }) as {
      publicKey: string;
      items?: { publicKey: string }[];
    };
    return (json.items ?? [json]).map(({ publicKey }) =>
      createPublicKey(publicKey).export({ type: 'spki', format: 'pem' }).toString(),
    );
  });
}

async function parseFile<T>(file: string, what: string, parse: (text: string) => T): Promise<T> {
  try {
    const text = await readFile(file, 'utf8');
    if (text.slice(0, 8).includes('\0'))
      throw new Error("It is not UTF-8. Write it with -o, and not with PowerShell's >.");
    return parse(text.trim());
  } catch (error) {
    throw unreadable(file, what, error);
  }
}

function unreadable(file: string, what: string, error: unknown): Failure {
  return new Failure('failed', `Cannot read ${file} as ${what}: ${causeOf(error)}`);
}
