import type { Schemas } from '@muster/client';

export type Field = keyof Schemas['Definition'];

export const FIELDS: Record<Field, [label: string, tab: string]> = {
  name: ['Name', 'identity'],
  title: ['Title', 'identity'],
  description: ['Description', 'identity'],
  agentMdPath: ['File path', 'identity'],
  reportsTo: ['Reports to', 'identity'],
  role: ['Role', 'identity'],
  visibility: ['Visibility', 'identity'],
  identity: ['Traits', 'identity'],
  selfEdit: ['Self-edits', 'identity'],
  metadata: ['Metadata', 'identity'],
  persona: ['Persona', 'instructions'],
  systemPrompt: ['System prompt', 'instructions'],
  sections: ['Sections', 'instructions'],
  companionFiles: ['Companion files', 'instructions'],
  onboarding: ['Onboarding', 'instructions'],
  skills: ['Skills', 'skills'],
  ownSkills: ['Own skills', 'skills'],
  adapterId: ['Provider', 'model'],
  modelId: ['Model', 'model'],
  effort: ['Effort', 'model'],
  contextSize: ['Context size', 'model'],
  strictMode: ['Strict mode', 'model'],
  silenceTimeoutMinutes: ['Silence timeout', 'model'],
  maxConcurrentTasks: ['Capacity', 'model'],
  runtimeProfileId: ['Runtime profile', 'model'],
  monthlyBudgetCents: ['Monthly cap', 'budget'],
  dailyBudgetCents: ['Daily cap', 'budget'],
  runBudgetCents: ['Cap for a run', 'budget'],
  budgetPolicyId: ['Budget policy', 'budget'],
  runtime_policy: ['Runtime policy', 'policy'],
  mail: ['Mail', 'mail'],
};

function entryOf(path: string): [label: string, tab: string] | undefined {
  return Object.entries(FIELDS).find(([field]) => field === path.split('.')[0])?.[1];
}

export function fieldLabel(path: string): string {
  const [field, ...rest] = path.split('.');
  const label = entryOf(path)?.[0] ?? field ?? '';
  return rest.length > 0 ? `${label}: ${rest.join('.')}` : label;
}

export function tabOf(path: string): string | undefined {
  return entryOf(path)?.[1];
}
