import { isCollection, isMap, isNode, isScalar, type LineCounter, type YAMLMap } from 'yaml';

/** Where a field is in its file, and how it is written. Lines count from 0, and `to` is the first line after it. */
export interface FieldSpan {
  from: number;
  to: number;
  indent: number;
  quote: 'QUOTE_DOUBLE' | 'QUOTE_SINGLE' | 'PLAIN';
  /** Whether it is a list or map in brackets. */
  isFlow: boolean;
  /** The comment at the end of its last line, with the space before it. */
  comment: string;
  /** The fields of a map that has them on lines of their own. */
  fields?: FieldSpans;
}

export type FieldSpans = ReadonlyMap<string, FieldSpan>;

/** `written` has the lines of `yaml` as they were before any repair. */
export function fieldSpans(map: YAMLMap, yaml: string, lineCounter: LineCounter, written: string[]): FieldSpans {
  const spans = new Map<string, FieldSpan>();
  for (const { key, value } of map.items) {
    if (!isScalar(key) || !key.range) continue;
    const [start, valueEnd] = [key.range[0], (isNode(value) ? value.range?.[1] : undefined) ?? key.range[1]];
    const end = start + yaml.slice(start, valueEnd).trimEnd().length;
    const { line, col } = lineCounter.linePos(start);
    const quote = isScalar(value) && (value.type === 'QUOTE_DOUBLE' || value.type === 'QUOTE_SINGLE') && value.type;
    const isBlock = isCollection(value) && !value.flow;
    const rest = yaml.slice(end, yaml.indexOf('\n', end));
    const hasComment =
      /^\s+#/.test(rest) && !isBlock && !(isScalar(value) && String(value.value).endsWith(rest.trim()));
    spans.set(String(key), {
      from: line - 1,
      to: lineCounter.linePos(end).line,
      indent: col - 1,
      quote: quote && /:\s+["']/.test(written[line - 1] ?? '') ? quote : 'PLAIN',
      isFlow: isCollection(value) && !isBlock,
      comment: hasComment ? rest : '',
      ...(isBlock && isMap(value) && { fields: fieldSpans(value, yaml, lineCounter, written) }),
    });
  }
  return spans;
}
