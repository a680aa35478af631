import {
  diffDefinitions,
  diffField,
  diffText,
  type Definition,
  type Diff,
  type FieldChange,
  type StoredFile,
} from '@muster/agents';
import type { SkillTerms } from '@muster/catalogue';
import { keysOf, ownValue, pick, type JsonObject } from '@muster/json';

/** As a version's diff, but with a change for each key of the file and each file of the folder. */
export function agentDiff(before: Definition, after: Definition): Diff {
  const { fields, sections } = diffDefinitions(before, { ...after, ...pick(before, ['metadata', 'companionFiles']) });
  return {
    fields: [
      ...fields,
      ...keyChanges('metadata', before.metadata, after.metadata),
      ...fileChanges('companionFiles', before.companionFiles, after.companionFiles),
    ],
    sections,
  };
}

export function skillDiff(before: SkillTerms, after: SkillTerms): Diff {
  const hunks = diffText(before.body, after.body);
  return {
    fields: [
      ...(['name', 'description', 'shared'] as const).flatMap((field) => diffField(field, before[field], after[field])),
      ...diffField('body', before.body, after.body).map((change) => ({ ...change, hunks })),
      ...keyChanges('frontmatter', before.frontmatter, after.frontmatter),
      ...fileChanges('files', before.files, after.files),
    ],
    sections: [],
  };
}

export function fieldsOfDiff({ fields, sections }: Diff): string[] {
  return [...fields.map(({ field }) => field), ...sections.map(({ name }) => `sections.${name}`)];
}

function keyChanges(field: string, before: JsonObject, after: JsonObject): FieldChange[] {
  return keysOf({ ...before, ...after }).flatMap((key) =>
    diffField(`${field}.${key}`, ownValue(before, key) ?? null, ownValue(after, key) ?? null),
  );
}

function fileChanges(field: string, before: StoredFile[], after: StoredFile[]): FieldChange[] {
  const describe = (files: StoredFile[]): JsonObject =>
    Object.fromEntries(
      files.map(({ path, bytes, sha256, executable }) => [
        path,
        `${bytes} bytes, ${sha256.slice(0, 12)}${executable ? ', executable' : ''}`,
      ]),
    );
  return keyChanges(field, describe(before), describe(after));
}
