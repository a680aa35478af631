import { derivedDescription, SKILL_FILE_RULES, SkillDocumentFields, skillFromMarkdown } from '@muster/agents';
import { assertStorable, parseDto } from '@muster/http';
import { FileError, keyLines, parseMarkdownFile, type MarkdownFile } from '@muster/yaml';
import type { LibraryFile } from './agent-file';
import { aliasesOf, handleOf, stemOf } from './handles';

export function parseLibraryFile(content: string): MarkdownFile {
  return parseMarkdownFile(content, { ...SKILL_FILE_RULES, maxTokens: 20_000, maxChars: 100_000 });
}

export function readLibraryFile(path: string, file: MarkdownFile): LibraryFile {
  if (!file.fields && file.body.trim() === '') throw new FileError('is empty');
  assertStorable(file.fields);
  const { shared, frontmatter, ...parts } = skillFromMarkdown(file);
  const { slug } = file.fields ?? {};
  const stem = stemOf(path);
  const handle = handleOf(typeof slug === 'string' ? slug : parts.name) ?? handleOf(stem);
  if (handle === undefined) throw new FileError('names no skill. Give it a `name` with a letter or a digit');

  const name = parts.name ?? stem ?? handle;
  const texts = parseDto(SkillDocumentFields, { name, description: derivedDescription(name, parts.body), ...parts });
  return {
    path,
    handle,
    aliases: aliasesOf(handle, stem, name),
    document: { ...texts, frontmatter },
    shared,
    lines: keyLines(file),
    warnings: parts.description === undefined ? ['It has no description, so its first paragraph is used.'] : [],
  };
}
