import { skillFromMarkdown } from '@muster/agents';
import type { Skill } from '@muster/catalogue';
import { keysOf, omit, sameJson } from '@muster/json';
import { editFrontmatter, FileError, splitFile, toYaml } from '@muster/yaml';
import { parseLibraryFile } from './read-skill';

export interface SkillToWrite {
  skill: Skill;
  /** The file that the skill was last imported from. */
  original?: string;
}

/** `name` is the slug, because the Agent Skills specification wants it to be the name of the skill's folder. */
export function writeSkillFile({ skill, original }: SkillToWrite): string {
  const { id: name, description, body, frontmatter } = skill;
  const edited = original === undefined ? undefined : editOriginal(skill, original);
  return edited ?? `---\n${toYaml({ name, description, ...frontmatter })}---\n\n${body}`;
}

function editOriginal({ id, description, body, frontmatter, shared }: Skill, content: string): string | undefined {
  try {
    const parsed = parseLibraryFile(content);
    const [old, parts] = [skillFromMarkdown(parsed), splitFile(content, parsed)];
    const fields = {
      ...omit(parsed.fields ?? {}, keysOf(old.frontmatter)),
      name: id,
      ...(old.description !== description && { description }),
      ...(old.shared !== undefined && old.shared !== shared && { shared }),
      ...frontmatter,
    };
    const [blankLines = ''] = /^[\r\n]*/.exec(parts.body) ?? [];
    const text =
      editFrontmatter(parts, parsed, fields) +
      (old.body === body ? parts.body : blankLines + body.replace(/\r?\n/g, parts.eol));
    return sameJson(skillFromMarkdown(parseLibraryFile(text)).frontmatter, frontmatter) ? text : undefined;
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}
