import type { Definition } from '@muster/agents';
import type { AgentSkill } from '@muster/catalogue';

export const DEFAULT_SYSTEM_PROMPT =
  'You are an AI agent who works for this company, in the role described below. ' +
  'Do what you are asked carefully, say so when you cannot, and never claim work that you have not done.';

/** The profile block was longer than `context.bootstrap_max_chars`. */
export interface Truncation {
  originalChars: number;
  keptChars: number;
}

export interface Prompt {
  agentId: string;
  version: number;
  prefix: string;
  /** SHA-256 of the prefix, in hex. */
  prefixHash: string;
  suffix: string;
  /** The prefix, a blank line, and the suffix. */
  text: string;
  truncated: boolean;
  truncation: Truncation | null;
}

export interface RenderedPrefix {
  prefix: string;
  truncation: Truncation | null;
}

export interface Occasion {
  /** Empty once the agent has completed a run. */
  onboarding: string;
  now: Date;
  context?: string;
}

type Profile = Pick<
  Definition,
  'name' | 'title' | 'role' | 'identity' | 'persona' | 'sections' | 'systemPrompt'
>;

const graphemes = new Intl.Segmenter('en', { granularity: 'grapheme' });

/** The stable part. Nothing that is passed in here changes unless somebody edits it. */
export function renderPrefix(
  profile: Profile,
  skills: AgentSkill[],
  maxProfileChars: number,
): RenderedPrefix {
  const { text, truncation } = cut(profileBlock(profile), maxProfileChars);
  const prefix = joinBlocks(
    profile.systemPrompt ?? DEFAULT_SYSTEM_PROMPT,
    text,
    block('Skills', skills.map(skillLine).join('\n')),
  );
  return { prefix, truncation };
}

export function renderSuffix({ onboarding, now, context = '' }: Occasion): string {
  return joinBlocks(
    block('Onboarding', onboarding),
    block('Today', `${now.toISOString().slice(0, 10)} (UTC)`),
    block('Context', context),
  );
}

export function joinBlocks(...blocks: string[]): string {
  return blocks.filter((text) => text !== '').join('\n\n');
}

function profileBlock({ name, title, role, identity, persona, sections }: Profile): string {
  const fields = [
    ...Object.entries({ name, title, ...(role && { role }) }),
    // A map's order means nothing, so it must not reach the bytes.
    ...Object.entries(identity).sort(([a], [b]) => (a < b ? -1 : 1)),
  ];
  return joinBlocks(
    block('Identity', fields.map(([key, value]) => `- ${key}: ${value}`).join('\n')),
    block('Persona', persona ?? ''),
    ...sections.map((section) => joinBlocks(`## ${section.name}`, section.content)),
  );
}

function skillLine({ slug, name, description }: AgentSkill): string {
  const title = name === slug ? slug : `${name} (${slug})`;
  return description === '' ? `- ${title}` : `- ${title}: ${description.replaceAll('\n', '\n  ')}`;
}

function block(heading: string, text: string): string {
  return text === '' ? '' : `## ${heading}\n\n${text}`;
}

/** Counts code points, and never parts a letter from its accent or an emoji from its modifier. */
function cut(text: string, maxChars: number): { text: string; truncation: Truncation | null } {
  if (text.length <= maxChars) return { text, truncation: null };
  const chars = Array.from(text);
  if (chars.length <= maxChars) return { text, truncation: null };
  const firstDropped = graphemes.segment(text).containing(chars.slice(0, maxChars).join('').length);
  const kept = text.slice(0, firstDropped?.index);
  return { text: kept, truncation: { originalChars: chars.length, keptChars: Array.from(kept).length } };
}
