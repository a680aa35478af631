import { keysOf } from '@muster/json';
import { completeDefinition, DEFAULT_DEFINITION, type Definition, type SkillDocument } from '../definition/definition';
import { mergeSections } from './merge-sections';
import { mapSides, type Sides, type ThreeWayMerge } from './three-way';

export function mergeDefinitions(merge: ThreeWayMerge, sides: Sides<Definition>): Definition {
  const at = <Field extends keyof Definition>(field: Field): Sides<Definition[Field]> =>
    mapSides(sides, (definition) => definition[field]);

  function mergeField(field: keyof Definition): unknown {
    switch (field) {
      case 'description':
      case 'persona':
      case 'systemPrompt':
      case 'onboarding':
        return merge.text(field, at(field));
      case 'sections':
        return mergeSections(merge, at(field));
      case 'skills':
        return merge.keyed(field, at(field), (slug) => slug);
      case 'ownSkills':
        return merge.keyed(
          field,
          at(field),
          ({ slug }) => slug,
          (path, skill) => ({ ...mergeSkillDocuments(merge, skill, `${path}.`), slug: skill.current.slug }),
        );
      case 'companionFiles':
        return merge.keyed(field, at(field), ({ path }) => path);
      default:
        return merge.json(field, at(field));
    }
  }

  const merged = Object.fromEntries(
    keysOf(DEFAULT_DEFINITION).map((field) => [field, mergeField(field)]),
  ) as unknown as Definition;
  // One side may have removed a slug for which the other wrote a document.
  return completeDefinition({ ...merged, skills: [...merged.skills, ...merged.ownSkills.map(({ slug }) => slug)] });
}

export function mergeSkillDocuments(merge: ThreeWayMerge, sides: Sides<SkillDocument>, prefix = ''): SkillDocument {
  const text = (field: 'name' | 'description' | 'body'): string =>
    merge.text(
      prefix + field,
      mapSides(sides, (skill) => skill[field]),
    );
  return {
    name: text('name'),
    description: text('description'),
    body: text('body'),
    frontmatter: merge.json(
      `${prefix}frontmatter`,
      mapSides(sides, ({ frontmatter = {} }) => frontmatter),
    ),
  };
}
