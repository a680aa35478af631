import { isObject, Refused } from '@muster/kernel';
import { parseDocument } from 'yaml';

const FRONTMATTER = /^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)/s;

/** An unquoted description, with the lines that continue it: those that start no other field. */
const PLAIN_DESCRIPTION = /^description:[ \t]+(?![\s"'|>])(.*(?:\n(?![\w-]+:(?:\s|$)|#).+)*)/m;

export interface SkillFile {
  name?: string;
  description?: string;
  shared?: boolean;
  body: string;
}

/** Reads a SKILL.md as people write them, which is often not quite YAML. */
export function parseSkillFile(content: string): SkillFile {
  const text = content.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const [block, yaml = ''] = FRONTMATTER.exec(text) ?? [];
  if (block === undefined) throw badFile('must start with frontmatter between two lines of ---');

  const { name, description, shared } = frontmatterOf(yaml.replace(PLAIN_DESCRIPTION, quoted));
  return {
    ...(typeof name === 'string' && { name }),
    ...(typeof description === 'string' && { description: description.trim() }),
    ...(typeof shared === 'string' && { shared: shared.toLowerCase() === 'true' }),
    body: text.slice(block.length).replace(/^\n+/, ''),
  };
}

function quoted(_: string, description: string): string {
  const lines = description.split('\n').map((line) => line.trim());
  return `description: ${JSON.stringify(lines.join(' '))}`;
}

function frontmatterOf(yaml: string): Record<string, unknown> {
  // In the failsafe schema every scalar is text, so a skill named 1.10 keeps its name.
  const { errors, contents } = parseDocument(yaml, { schema: 'failsafe' });
  if (errors[0])
    throw badFile(`has frontmatter that is not YAML: ${errors[0].message.split(':\n')[0] ?? ''}`);
  const fields: unknown = contents?.toJSON();
  return isObject(fields) ? fields : {};
}

function badFile(cause: string): Refused {
  return Refused.field('content', cause, 'invalid_skill_file');
}
