import { linesOf, type FileParts } from '@muster/yaml';
import { splitBody, type Texts } from './body';

/** The persona or a section, as its file has it. */
interface Block {
  /** The heading, without its line ending. Empty for the persona. */
  heading: string;
  /** The blank space before and after the text. */
  before: string;
  text: string;
  /** Undefined for the file's last block, and for a new one. */
  after?: string;
}

/** Rewrites only the texts that differ. Headings, blank lines and line endings stay as they were written. */
export function editBody({ body, eol }: FileParts, wanted: Texts): string {
  const { persona, sections, headings } = splitBody(body.replace(/\r\n?/g, '\n'));
  const lines = linesOf(body);
  const blank = eol + eol;
  const withText = (block: Block, old: string, text: string): Block => {
    if (old === text) return block;
    const isNewText = block.text === '' && block.heading !== '';
    const before = text === '' ? '' : isNewText ? blank : block.before;
    return { ...block, before, text: text.replaceAll('\n', eol) };
  };

  const top = blockOf(lines.slice(0, headings[0]?.from), 0);
  const written = headings.map(({ from, to }, index) =>
    blockOf(lines.slice(from, headings[index + 1]?.from), to - from),
  );
  const lead = persona === null ? (top.after ?? '') : top.before;
  if (persona === null) delete top.after;
  // The file's ending stays at the end, whichever block will be last.
  const last = written.at(-1) ?? top;
  const ending = last.after ?? eol;
  delete last.after;

  const byName = new Map(sections.map((section, index) => [section.name, { ...section, block: written[index] }]));
  const marks = '#'.repeat(headings[0]?.level ?? 2);
  const blocks = wanted.sections.map(({ name, content }) => {
    const { block = { heading: `${marks} ${name}`, before: '', text: '' }, content: old = '' } = byName.get(name) ?? {};
    return withText(block, old, content);
  });
  if (wanted.persona !== null) blocks.unshift(withText({ ...top, before: '' }, persona ?? '', wanted.persona));

  const texts = blocks.map(
    ({ heading, before, text, after = blank }, index) =>
      heading + before + text + (index === blocks.length - 1 ? ending : after),
  );
  return lead + texts.join('');
}

function blockOf(lines: string[], headingLines: number): Block {
  const heading = withoutEnding(lines.slice(0, headingLines).join(''));
  const isText = (line: string, index: number): boolean => index >= headingLines && line.trim() !== '';
  const [first, last, all] = [lines.findIndex(isText), lines.findLastIndex(isText), lines.join('')];
  const before = first < 0 ? '' : lines.slice(0, first).join('').slice(heading.length);
  const text = first < 0 ? '' : withoutEnding(lines.slice(first, last + 1).join(''));
  return { heading, before, text, after: all.slice(heading.length + before.length + text.length) };
}

function withoutEnding(text: string): string {
  return text.replace(/(\r\n?|\n)$/, '');
}
