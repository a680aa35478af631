import type { ProfileText, Truncation } from '@muster/agents';
import type { AgentSkill } from '@muster/catalogue';

export const DEFAULT_SYSTEM_PROMPT =
  'You are an AI agent who works for this company, in the role described below. ' +
  'Do what you are asked carefully, say so when you cannot, and never claim work that you have not done.';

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

export interface SuffixInput {
  onboarding: string;
  now: Date;
  context?: string;
}

/** Renders the cacheable part of the prompt, which changes only when somebody edits the agent or a skill. */
export function renderPrefix(
  systemPrompt: string | null,
  { text, truncation }: ProfileText,
  skills: AgentSkill[],
): RenderedPrefix {
  const prefix = joinBlocks(
    systemPrompt ?? DEFAULT_SYSTEM_PROMPT,
    text,
    block('Skills', skills.filter(isOfferedToModel).map(skillLine).join('\n')),
  );
  return { prefix, truncation };
}

export function renderSuffix({ onboarding, now, context = '' }: SuffixInput): string {
  return joinBlocks(
    block('Onboarding', onboarding),
    block('Today', `${now.toISOString().slice(0, 10)} (UTC)`),
    block('Context', context),
  );
}

export function joinBlocks(...blocks: string[]): string {
  return blocks.filter((text) => text !== '').join('\n\n');
}

/** Leaves out a skill that only a person may start. YAML 1.1 has more ways than `true` to say so. */
function isOfferedToModel({ frontmatter }: AgentSkill): boolean {
  const manualOnly = frontmatter['disable-model-invocation'] ?? false;
  return typeof manualOnly === 'object' || !/^(true|yes|on|1)$/i.test(String(manualOnly));
}

function skillLine({ slug, name, description }: AgentSkill): string {
  const title = name === slug ? slug : `${name} (${slug})`;
  return description === '' ? `- ${title}` : `- ${title}: ${description.replaceAll('\n', '\n  ')}`;
}

function block(heading: string, text: string): string {
  return text === '' ? '' : `## ${heading}\n\n${text}`;
}
