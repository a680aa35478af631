import { mergePatch, omit, Refused } from '@muster/kernel';
import {
  complete,
  skillSlug,
  type Definition,
  type Draft,
  type Section,
  type SkillDocument,
} from './definition';

/** What a request makes of a definition. It is applied to whichever version is current when it is decided. */
export type Revision = (definition: Definition) => Definition;

/** The fields that are given are replaced whole; the others keep their value. */
export function replacing(fields: Partial<Draft>): Revision {
  return (definition) => complete({ ...definition, ...fields });
}

/** RFC 7396, in which null restores a default. The runtime policy is replaced whole. */
export function patching(patch: Partial<Record<keyof Definition, unknown>>): Revision {
  return (definition) => {
    if (patch.runtime_policy === undefined) return complete(mergePatch(definition, patch) as Draft);
    const merged = mergePatch(definition, omit(patch, ['runtime_policy'])) as Draft;
    return complete({ ...merged, runtime_policy: patch.runtime_policy ?? {} });
  };
}

/** Without a position, a section stays where it is, and a new one goes last. */
export function puttingSection(section: Section, position?: number): Revision {
  return (definition) => {
    const others = definition.sections.filter(({ name }) => name !== section.name);
    if (position !== undefined && position > others.length) {
      throw Refused.field('position', `must be from 0 to ${others.length}`);
    }
    const held = definition.sections.findIndex(({ name }) => name === section.name);
    return {
      ...definition,
      sections: others.toSpliced(position ?? (held < 0 ? others.length : held), 0, section),
    };
  };
}

export function removingSection(name: string): Revision {
  return (definition) => {
    const sections = definition.sections.filter((section) => section.name !== name);
    if (sections.length === definition.sections.length) throw Refused.notFound('section');
    return { ...definition, sections };
  };
}

export function addingSkill(slug: string, document?: SkillDocument): Revision {
  return (definition) =>
    complete({
      ...definition,
      skills: [...definition.skills, slug],
      ownSkills: [...definition.ownSkills, ...(document ? [{ ...document, slug }] : [])],
    });
}

export function removingSkill(slug: string): Revision {
  return (definition) => {
    if (!definition.skills.includes(skillSlug(slug))) throw Refused.notFound('skill');
    return complete({ ...definition, skills: definition.skills.filter((held) => held !== skillSlug(slug)) });
  };
}

/** A clone gets a definition file of its own, and otherwise all that it is not told to change. */
export function cloneOf(source: Definition, fields: Partial<Draft> & { name: string }): Definition {
  return complete({ ...omit(source, ['agentMdPath']), ...fields });
}
