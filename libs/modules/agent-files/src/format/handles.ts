import { AGENT_NAME, SKILL_SLUG, skillSlug } from '@muster/agents';
import { matchesRule } from '@muster/http';

/** "Code Reviewer" gives `code-reviewer`. Letters of every script are kept. Undefined if there are none. */
export function handleOf(written: string | undefined): string | undefined {
  const words = (written ?? '')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .toLowerCase()
    .normalize('NFC')
    .match(/[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_.]*[\p{L}\p{M}\p{N}])?/gu);
  return words ? Array.from(words.join('-')).slice(0, AGENT_NAME.max).join('') : undefined;
}

export function asHandle(written: string | undefined): string | undefined {
  const exact = written?.normalize('NFC');
  return matchesRule(exact, AGENT_NAME) ? exact : handleOf(written);
}

export function asSlug(written: string): string {
  return matchesRule(written, SKILL_SLUG) ? skillSlug(written) : (handleOf(written) ?? written);
}

export function aliasesOf(...written: (string | undefined)[]): string[] {
  return [...new Set(written.flatMap((text) => handleOf(text) ?? []))];
}

export function absolutePath(path: string): string {
  const parts = path.normalize('NFC').split(/[\\/]/);
  const joined = parts.filter((part) => part !== '' && part !== '.').join('/');
  return /^[A-Za-z]:\//.test(joined) ? joined : `/${joined}`;
}

/** The file's name without its extension. For AGENTS.md and SKILL.md, the folder's name. */
export function stemOf(path: string): string | undefined {
  const [file = '', folder = ''] = path.split('/').reverse();
  return (
    (/^(AGENTS|SKILL)\.md$/i.test(file) ? folder : file.replace(/\.(agent\.md|md|markdown|mdc|txt)$/i, '')) || undefined
  );
}
