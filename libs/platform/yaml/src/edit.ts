import { isObject, ownValue, sameJson } from '@muster/json';
import { Document, isCollection, isScalar, visit } from 'yaml';
import type { FieldSpan, FieldSpans } from './field-spans';
import type { MarkdownFile } from './frontmatter';

type Fields = Record<string, unknown>;

/** One line for each value: YAML's block styles do not keep every mix of spaces and line ends. */
const STYLE = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, flowCollectionPadding: false };

interface Replacement {
  from: number;
  to: number;
  text: string;
}

/** A file's text, cut where its frontmatter ends. Joined, the parts give every byte back. */
export interface FileParts {
  head: string;
  body: string;
  /** The line ending that the file uses. */
  eol: string;
}

/** Each line keeps its ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** `file` is the parsed `content`. */
export function splitFile(content: string, { bodyLine }: MarkdownFile): FileParts {
  const [mark = ''] = /^\uFEFF/.exec(content) ?? [];
  const [eol = '\n'] = /\r\n?|\n/.exec(content) ?? [];
  const head = mark + linesOf(content.slice(mark.length)).slice(0, bodyLine).join('');
  return { head, body: content.slice(head.length), eol };
}

/** Returns the head, in which only the lines of the fields that differ from `wanted` are rewritten. */
export function editFrontmatter({ head, eol }: FileParts, file: MarkdownFile, wanted: Fields): string {
  const replacements = replacementsFor(file.spans, file.fields ?? {}, wanted, file.bodyLine - 1);
  if (replacements.length === 0) return head;
  if (!file.fields) return head + `---\n${toYaml(wanted)}---\n\n`.replaceAll('\n', eol);
  const lines = linesOf(head);
  for (const { from, to, text } of replacements.sort((a, b) => a.from - b.from || a.to - b.to).reverse())
    lines.splice(from, to - from, text.replaceAll('\n', eol));
  return lines.join('');
}

export function toYaml(fields: Fields): string {
  return render(new Document(fields, { aliasDuplicateObjects: false }));
}

/** An unquoted no-break space would be read back as a plain one. */
function render(document: Document): string {
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === 'string' && /[\n\u00a0\u202f]/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString(STYLE);
}

/** New fields go before the line `end`. */
function replacementsFor(spans: FieldSpans, before: Fields, after: Fields, end: number): Replacement[] {
  const [{ indent } = { indent: 0 }] = spans.values();
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    const [old, value, span] = [ownValue(before, key), ownValue(after, key), spans.get(key)];
    if (sameJson(old, value)) return [];
    if (!span) return { from: end, to: end, text: indented(toYaml({ [key]: value }), indent) };
    if (span.fields && isObject(old) && isObject(value) && Object.keys(value).length > 0)
      return replacementsFor(span.fields, old, value, span.to);
    return { from: span.from, to: span.to, text: value === undefined ? '' : inStyleOf(span, key, value) };
  });
}

function inStyleOf({ indent, quote, isFlow, comment }: FieldSpan, key: string, value: unknown): string {
  const document = new Document({ [key]: value }, { aliasDuplicateObjects: false });
  const node = document.get(key, true);
  if (isCollection(node)) node.flow = isFlow;
  if (isScalar(node) && typeof value === 'string') node.type = quote;
  return indented(
    render(document).replace('\n', () => `${comment}\n`),
    indent,
  );
}

function indented(yaml: string, indent: number): string {
  return linesOf(yaml)
    .map((line) => ' '.repeat(indent) + line)
    .join('');
}
