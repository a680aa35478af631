import { isObject } from '@muster/json';
import { isMap, isPair, isScalar, LineCounter, parseDocument, visit, type Document, type Scalar } from 'yaml';
import { DANGLING_ALIAS, yamlCause } from './faults';
import { fieldSpans, type FieldSpans } from './field-spans';
import { yamlExcess } from './limits';
import { withDescriptionQuoted, withPlainSpaces, withTextsQuoted } from './repair';

/** Why a file cannot be read. Its message completes "The file …", and never quotes a value. */
export class FileError extends Error {
  override readonly name = 'FileFault';

  constructor(
    message: string,
    readonly line: number | null = null,
  ) {
    super(message);
  }
}

export interface MarkdownFile {
  fields: Record<string, unknown> | undefined;
  spans: FieldSpans;
  /** With `\n` for every line ending. */
  body: string;
  /** The number of lines above the body. */
  bodyLine: number;
}

/**
 * How the plain scalars under a key are read: all as `text`, `typed` as YAML has it, or `faithful`, which
 * types them only where nothing is lost, so that `version: 1.10` does not become 1.1.
 */
export type ScalarMode = 'text' | 'typed' | 'faithful';

export interface FileRules {
  scalarModeOf: (key: string) => ScalarMode;
  maxTokens: number;
  maxChars: number;
}

// No `m` flag, because with it U+2028 would end a line too.
const OPENING = /^(?:[ \t\n]*\n)?(?:<!--[^>]{0,2000}-->[ \t\n]*\n)?---[ \t]*(?:\n|$)/;
const CLOSING = /(?<=^|\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const MAX_ALIASES = 20;
const CORE_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)$/;

export function parseMarkdownFile(content: string, rules: FileRules): MarkdownFile {
  const text = content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { fields: undefined, spans: new Map(), body: text, bodyLine: 0 };

  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  const above = opening.trimEnd().split('\n').length;
  if (!closing) throw new FileError('opens frontmatter with --- and never closes it', above);
  if (closing.index > rules.maxChars)
    throw new FileError(`has frontmatter of more than ${rules.maxChars} characters`, above);
  // With the lines above it left blank, YAML's line numbers are the file's.
  const yaml = '\n'.repeat(above) + rest.slice(0, closing.index);
  const body = rest.slice(closing.index + closing[0].length);
  return { ...fieldsIn(withPlainSpaces(yaml), rules), body, bodyLine: yaml.split('\n').length };
}

/** The line of each top-level key, counted from 1. */
export function keyLines({ spans }: MarkdownFile): Map<string, number> {
  return new Map([...spans].map(([key, { from }]) => [key, from + 1]));
}

function fieldsIn(written: string, { scalarModeOf, maxTokens }: FileRules): Pick<MarkdownFile, 'fields' | 'spans'> {
  const strict = parsed(written, maxTokens);
  const needsRepair = strict.document.errors.length > 0 || /^[\w-]+:[ \t]+\*/m.test(written);
  const yaml = needsRepair ? withTextsQuoted(withDescriptionQuoted(written)) : written;
  const { document, lineAt, lineCounter } = needsRepair ? parsed(yaml, maxTokens) : strict;
  const [error] = document.errors;
  if (error) {
    const { line, col } = lineCounter.linePos(error.pos[0]);
    throw new FileError(`has frontmatter that is not YAML: the line ${yamlCause(error.code, col)}`, line);
  }
  if (document.contents !== null && !isMap(document.contents))
    throw new FileError('has frontmatter that is not a list of `key: value`', lineAt(document.contents.range?.[0]));

  assertPlainData(document, lineAt);
  visit(document, {
    Scalar(place, scalar, [, , pair]) {
      if (place !== 'key' && isPair(pair)) retype(scalar, String(pair.key), scalarModeOf(String(pair.key)));
    },
  });
  return {
    fields: dataOf(document),
    spans: document.contents ? fieldSpans(document.contents, yaml, lineCounter, written.split('\n')) : new Map(),
  };
}

type LineAt = (offset?: number) => number;

function parsed(yaml: string, maxTokens: number): { document: Document; lineAt: LineAt; lineCounter: LineCounter } {
  const excess = yamlExcess(yaml, maxTokens);
  if (excess) throw new FileError(`has frontmatter that ${excess.cause}`, excess.line);
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys takes quadratic time.
  const options = { lineCounter, uniqueKeys: false, stringKeys: true, prettyErrors: false };
  return {
    document: parseDocument(yaml, options),
    lineAt: (offset = 0) => lineCounter.linePos(offset).line,
    lineCounter,
  };
}

function assertPlainData(document: Document, lineAt: LineAt): void {
  let aliases = 0;
  visit(document, {
    Node(_, { tag, range }) {
      if (tag !== undefined && !CORE_TAG.test(tag))
        throw new FileError('has a YAML tag. If the value is text, put it in quotes', lineAt(range?.[0]));
    },
    Alias(_, alias) {
      const line = lineAt(alias.range?.[0]);
      if (++aliases > MAX_ALIASES) throw new FileError(`has more than ${MAX_ALIASES} YAML aliases`, line);
      if (!alias.resolve(document)) throw new FileError(DANGLING_ALIAS, line);
    },
  });
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(String(key))) throw new FileError('gives one key twice', lineAt(key.range?.[0]));
        seen.add(String(key));
      }
    },
  });
}

function retype(scalar: Scalar, key: string, reading: ScalarMode): void {
  const { type, value, source = '', comment } = scalar;
  if (type !== 'PLAIN' || value === null || reading === 'typed') return;
  const isExact = Number.isFinite(value) && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER;
  const isFaithful = typeof value === 'boolean' || (isExact && JSON.stringify(value) === source);
  if (reading === 'text' || !isFaithful) scalar.value = source;
  // In prose, " #" is more likely the number of an issue than a comment.
  if (key === 'description' && comment && /^\S+.*$/.test(comment)) scalar.value = `${source} #${comment}`;
}

function dataOf(document: Document): Record<string, unknown> {
  try {
    const fields: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
    return isObject(fields) ? fields : {};
  } catch (error) {
    if (error instanceof ReferenceError) throw new FileError('has YAML aliases that expand too far');
    throw error;
  }
}
