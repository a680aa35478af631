import type { ErrorCode, YAMLError } from 'yaml';

const QUOTE_IT = 'If the value is text, put it in quotes.';
const MISALIGNED = 'is not `field: value`, or is indented unlike the lines around it.';

const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'has a backslash in double quotes. Double it, or use single quotes.',
  BAD_INDENT: 'is indented unlike the lines around it, or a bracket before it is not closed.',
  BAD_SCALAR_START: `has a value that starts with a sign which YAML reserves. ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `has ": " inside a value, or the next line is indented too far. ${QUOTE_IT}`,
  DUPLICATE_KEY: 'gives a field for the second time.',
  MISSING_CHAR: 'lacks a closing quote or bracket, a comma, or the ": " after a field.',
  MULTILINE_IMPLICIT_KEY: MISALIGNED,
  MULTIPLE_DOCS: 'starts a second document with ---. For an agent file, use `muster import`.',
  TAB_AS_INDENT: 'is indented with a tab. Use spaces.',
  TAG_RESOLVE_FAILED: `has a YAML tag. ${QUOTE_IT}`,
};

/** In a person's words. The library's own may also quote the file, which may hold a password. */
export function explained({ code, linePos }: YAMLError): string {
  const { line = 1, col = 1 } = linePos?.[0] ?? {};
  const cause = CAUSES[code] ?? `has something at column ${col} that does not belong there. ${QUOTE_IT}`;
  return `Line ${line} ${cause}`;
}

export function danglingAlias(line: number): string {
  return `Line ${line} has a value that starts with *, which YAML takes for an alias. ${QUOTE_IT}`;
}
