import { Refused } from '@muster/domain';
import { omit, type JsonObject } from '@muster/json';
import { FileError, parseMarkdownFile, type FileRules, type MarkdownFile } from '@muster/yaml';

/** The keys of a SKILL.md that Muster has fields for. */
export const SKILL_KEYS = ['name', 'description', 'shared', 'slug'];

/** Small limits, because this is parsed on the main thread. */
export const SKILL_FILE_RULES: FileRules = {
  scalarModeOf: (key) => (SKILL_KEYS.includes(key) ? 'text' : 'faithful'),
  maxTokens: 2_000,
  maxChars: 16_000,
};

const MAX_DERIVED_DESCRIPTION = 1_024;

export interface SkillFile {
  name?: string;
  description?: string;
  shared?: boolean;
  body: string;
  frontmatter: JsonObject;
}

export function parseSkillFile(content: string): SkillFile {
  try {
    return skillFromMarkdown(parseMarkdownFile(content, SKILL_FILE_RULES));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    const place = error.line === null ? '' : ` (line ${error.line})`;
    throw Refused.field('content', error.message + place, 'invalid_skill_file');
  }
}

export function skillFromMarkdown({ fields = {}, body }: MarkdownFile): SkillFile {
  const { name, description, shared } = fields;
  return {
    ...(typeof name === 'string' && { name }),
    ...(typeof description === 'string' && description.trim() !== '' && { description: description.trim() }),
    ...(typeof shared === 'string' && { shared: shared.toLowerCase() === 'true' }),
    body: body.replace(/^\n+/, ''),
    frontmatter: omit(fields, SKILL_KEYS),
  };
}

/** For a skill with no description: its first paragraph, as in Claude Code, or else its name. */
export function derivedDescription(name: string, body: string): string {
  const paragraphs = body.split(/\n[ \t]*\n/, 20).map((text) => text.replace(/^#+ .*$/gm, '').trim());
  const first = paragraphs.find((text) => text !== '') ?? name;
  return first.slice(0, MAX_DERIVED_DESCRIPTION).toWellFormed();
}
