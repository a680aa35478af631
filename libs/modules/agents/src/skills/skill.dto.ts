import { Refused } from '@muster/domain';
import { anyText, assertStorable, parseDto, PartialOf, Text } from '@muster/http';
import { pick } from '@muster/json';
import type { SkillDocument } from '../definition/definition';
import { SkillDocumentFields } from '../definition/definition.dto';
import { derivedDescription, parseSkillFile, type SkillFile } from './skill-file';

/** A skill as a whole SKILL.md in `content`, or as separate fields, which override the file's. */
export class SkillSource extends PartialOf(SkillDocumentFields) {
  @Text(anyText(420_000), { optional: true, description: 'The text of a SKILL.md.' }) content?: string;
}

/** Validates the file's contents by the same rules as the separate fields. */
export function readSkill(
  { content, ...parts }: SkillSource,
  defaults: Partial<SkillDocument> = {},
): { document: SkillDocument; shared?: boolean } {
  const file: Partial<SkillFile> = content === undefined ? {} : parseSkillFile(content);
  assertStorable(file);
  const all = { body: '', ...defaults, ...file, ...parts };
  if (content !== undefined && all.name === undefined)
    throw Refused.field('content', 'must have frontmatter with a name', 'invalid_skill_file');
  if (content !== undefined) all.description ??= derivedDescription(all.name ?? '', all.body);
  return {
    document: parseDto(SkillDocumentFields, pick(all, ['name', 'description', 'body', 'frontmatter'])),
    shared: file.shared,
  };
}
