import { parseDocument } from 'yaml';

// Frontmatter as people write it is often not YAML, and other tools read it all the same. No repair moves a line.

const FIELD = /^[\w-]+:(\s|$)/;
const ONE_LINE_FIELD = /^([\w-]+:)[ \t]+(\S.*)$/;
const OPENS_BLOCK_TEXT = /(^|\s)[|>][\d+-]*\s*(#.*)?$/;

/** Lines of the sample dialogues that descriptions hold, which only look like fields. */
const DIALOGUE = /^(user|assistant|context|examples?):/i;

/** Word processors and some keyboards put a no-break space after a colon or a list's dash. */
export function withPlainSpaces(yaml: string): string {
  if (!/[\u00a0\u202f]/.test(yaml)) return yaml;
  let blockIndent = Infinity;
  const lines = yaml.split('\n').map((line) => {
    const indent = line.search(/[^ ]/);
    if (indent < 0 || indent > blockIndent) return line;
    const repaired = line.replace(/^\s*(-\s+)?([\w-]+\s*:\s*)?/, (start) => start.replace(/[\u00a0\u202f]/g, ' '));
    blockIndent = OPENS_BLOCK_TEXT.test(repaired) ? indent : Infinity;
    return repaired;
  });
  return lines.join('\n');
}

/** An unquoted description may hold `: `, and go on over unindented lines. */
export function withDescriptionQuoted(yaml: string): string {
  const lines = yaml.split('\n');
  const start = lines.findIndex((line) => /^description:[ \t]+[^\s|>]/.test(line));
  if (start < 0) return yaml;

  let end = start + 1;
  for (let isInExample = false; end < lines.length; end++) {
    const [previous = '', line = ''] = [lines[end - 1], lines[end]];
    if (/<\/?example>/.test(previous))
      isInExample = previous.lastIndexOf('<example>') > previous.lastIndexOf('</example>');
    if (FIELD.test(line) && !DIALOGUE.test(line) && !isInExample) break;
  }
  const written = lines.slice(start, end).join('\n').trimEnd();
  const description = written.slice('description:'.length).trim();
  if (/^["']/.test(description) && isYaml(written)) return yaml;
  const { length } = written.split('\n');
  return lines
    .toSpliced(start, length, `description:${'\n'.repeat(length - 1)} ${JSON.stringify(description)}`)
    .join('\n');
}

/** Quotes one-line values that can only be text, such as `[file] [format]`, `*.ts` or `Lead: platform`. */
export function withTextsQuoted(yaml: string): string {
  const hasAnchors = /(^|\s)&\S/.test(yaml);
  const lines = yaml.split('\n');
  const quoted = lines.map((line, index) => {
    const [, key, value = ''] = ONE_LINE_FIELD.exec(line.trimEnd()) ?? [];
    if (key === undefined || /^\s+\S/.test(lines[index + 1] ?? '') || looksUnfinished(value)) return line;
    const isText = value.startsWith('*') ? !hasAnchors : !isYaml(line);
    return isText ? `${key} ${JSON.stringify(value)}` : line;
  });
  return quoted.join('\n');
}

/** A mistake in a list, a map or a quotation, which must not pass as text. */
function looksUnfinished(value: string): boolean {
  return /^["'{!]/.test(value) || value.split('[').length !== value.split(']').length;
}

function isYaml(text: string): boolean {
  return parseDocument(text, { uniqueKeys: false, prettyErrors: false }).errors.length === 0;
}
