import { SECTION_NAME, type Definition, type Section } from '@muster/agents';
import { matchesRule } from '@muster/http';
import { pick, sameJson } from '@muster/json';
import MarkdownIt, { type Token } from 'markdown-it';

export type Texts = Pick<Definition, 'persona' | 'sections'>;

export interface Heading {
  level: number;
  name: string;
  from: number;
  to: number;
}

const markdown = new MarkdownIt('commonmark');

/** The text above the first heading is the persona. Each heading starts a section. */
export function splitBody(body: string): Texts & { headings: Heading[]; warnings: string[] } {
  const lines = body.split('\n');
  const headings = sectionHeadings(headingsIn(body));
  const textOf = (from: number, to?: number): string => withoutBlankEdges(lines.slice(from, to));

  const warnings: string[] = [];
  const written = new Set(headings.map(({ name }) => name));
  const repeats = new Map<string, number>();
  const sections = headings.map(({ name, to }, index): Section => {
    const content = textOf(to, headings[index + 1]?.from);
    let count = (repeats.get(name) ?? 0) + 1;
    while (count > 1 && written.has(`${name} (${count})`)) count++;
    repeats.set(name, count);
    if (count === 1) return { name, content };
    warnings.push(`The heading "${name}" is repeated, so this section is named "${name} (${count})".`);
    return { name: `${name} (${count})`, content };
  });
  return { persona: textOf(0, headings[0]?.from) || null, sections, headings, warnings };
}

export function joinBody({ persona, sections }: Texts): string {
  const blocks = [persona, ...sections.flatMap(({ name, content }) => [`## ${name}`, content])];
  return blocks.flatMap((block) => (block ? `${block}\n` : [])).join('\n');
}

/** Whether a body gives exactly these texts when it is read. */
export function readsAs(body: string, { persona, sections }: Texts): boolean {
  return sameJson(pick(splitBody(body.replace(/\r\n?/g, '\n')), ['persona', 'sections']), { persona, sections });
}

/** Skips headings inside code fences, quotes and lists, and those that are not valid section names. */
function headingsIn(body: string): Heading[] {
  const tokens: Token[] = [];
  markdown.block.parse(body, markdown, {}, tokens);
  return tokens.flatMap(({ type, level, tag, map }, index) => {
    const name = tokens[index + 1]?.content;
    const isHeading = type === 'heading_open' && level === 0 && map && matchesRule(name, SECTION_NAME);
    return isHeading ? { level: Number(tag.slice(1)), name, from: map[0], to: map[1] } : [];
  });
}

/** The level-2 headings or, if there are none, those of the highest level below the title. */
function sectionHeadings(all: Heading[]): Heading[] {
  const levels = new Set(all.slice(all[0]?.level === 1 ? 1 : 0).map(({ level }) => level));
  const chosen = levels.has(2) ? 2 : levels.size > 0 ? Math.min(...levels) : 1;
  return all.filter(({ level }) => level === chosen);
}

function withoutBlankEdges(lines: string[]): string {
  const isText = (line: string): boolean => line.trim() !== '';
  return lines.slice(Math.max(lines.findIndex(isText), 0), lines.findLastIndex(isText) + 1).join('\n');
}
