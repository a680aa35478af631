import type { Definition, SkillDocument, StoredFile } from '@muster/agents';
import type { JsonObject } from '@muster/json';
import type { Skill } from './skill.events';

/** A skill as one agent has it. */
export interface AgentSkill extends SkillDocument {
  slug: string;
  frontmatter: JsonObject;
  files: StoredFile[];
  /** `unlisted`: the slug has no document, so its description and body are empty. */
  source: 'own' | 'library' | 'unlisted';
}

/** The agent's skills and the shared ones, in the order of their slugs. */
export function skillsOf(
  { skills, ownSkills }: Pick<Definition, 'skills' | 'ownSkills'>,
  library: Skill[],
): AgentSkill[] {
  const found = new Map<string, AgentSkill>();
  const empty = { description: '', body: '', frontmatter: {}, files: [] };
  for (const slug of skills) found.set(slug, { slug, name: slug, ...empty, source: 'unlisted' });
  for (const { id: slug, name, description, body, frontmatter, files, shared } of library) {
    if (shared || found.has(slug))
      found.set(slug, { slug, name, description, body, frontmatter, files, source: 'library' });
  }
  for (const skill of ownSkills) found.set(skill.slug, { ...empty, ...skill, source: 'own' });
  return [...found.values()].sort((a, b) => (a.slug < b.slug ? -1 : 1));
}
