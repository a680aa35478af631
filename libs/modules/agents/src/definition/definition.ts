import { Refused, type FieldError } from '@muster/domain';
import { jsonBytes, keysOf, omit, pick, sameJson, type JsonObject } from '@muster/json';
import { policyFaults, type RuntimePolicy } from '../runtime-policy/runtime-policy';
import type { AgentRole } from './agent-roles';
import { CAP_FIELDS, NO_CAPS, type BudgetCaps } from './budget-caps';

export const DEFINITION_LIMITS = {
  definitionBytes: 256 * 1024,
  sections: 200,
  skills: 200,
  identityFields: 50,
} as const;

export const VISIBILITIES = ['workspace', 'private'] as const;

export const SELF_EDITABLE = ['persona', 'identity', 'onboarding', 'sections'] as const;

export interface Section {
  name: string;
  content: string;
}

export interface SelfEditSettings {
  enabled: boolean;
  /** Narrows what a proposal may touch. */
  fields?: (typeof SELF_EDITABLE)[number][];
}

export interface MailSettings {
  address?: string;
  username?: string;
  imapHost?: string;
  imapPort?: number;
  smtpHost?: string;
  smtpPort?: number;
}

export interface SkillDocument {
  name: string;
  description: string;
  body: string;
  /** The other keys of its SKILL.md, such as `allowed-tools`. */
  frontmatter?: JsonObject;
}

/** A file in an agent's or a skill's folder. `GET /v1/files/{sha256}` gives its bytes. */
export interface StoredFile {
  /** Within the folder. */
  path: string;
  sha256: string;
  bytes: number;
  executable: boolean;
}

export interface OwnSkill extends SkillDocument {
  slug: string;
}

/** Everything about an agent that has versions. */
export interface Definition extends BudgetCaps {
  name: string;
  title: string;
  description: string | null;
  agentMdPath: string;
  reportsTo: string | null;
  role: AgentRole | null;
  visibility: (typeof VISIBILITIES)[number];
  skills: string[];
  /** The agent's own documents for some of its `skills`. They win over the library's. */
  ownSkills: OwnSkill[];
  identity: Record<string, string>;
  persona: string | null;
  systemPrompt: string | null;
  sections: Section[];
  onboarding: string;
  /** The files beside its AGENTS.md. Only an import changes them. */
  companionFiles: StoredFile[];
  adapterId: string | null;
  modelId: string | null;
  effort: string | null;
  contextSize: number | null;
  strictMode: boolean;

  budgetPolicyId: string | null;
  silenceTimeoutMinutes: number | null;
  maxConcurrentTasks: number;
  runtimeProfileId: string | null;
  runtime_policy: RuntimePolicy;
  selfEdit: SelfEditSettings;
  mail: MailSettings | null;
  metadata: JsonObject;
}

export type DefinitionDraft = Pick<Definition, 'name' | 'title'> &
  Partial<Omit<Definition, 'name' | 'title' | 'selfEdit' | 'mail'>> & {
    selfEdit?: Partial<SelfEditSettings>;
    mail?: (MailSettings & { password?: string | null }) | null;
  };

export const LONG_TEXTS = ['persona', 'systemPrompt', 'sections', 'onboarding', 'ownSkills'] as const;

export const DEFAULT_DEFINITION: Definition = {
  name: '',
  title: '',
  description: null,
  agentMdPath: '',
  reportsTo: null,
  role: null,
  visibility: 'workspace',
  skills: [],
  ownSkills: [],
  identity: {},
  persona: null,
  systemPrompt: null,
  sections: [],
  onboarding: '',
  companionFiles: [],
  adapterId: null,
  modelId: null,
  effort: null,
  contextSize: null,
  strictMode: false,
  ...NO_CAPS,
  budgetPolicyId: null,
  silenceTimeoutMinutes: null,
  maxConcurrentTasks: 1,
  runtimeProfileId: null,
  runtime_policy: {},
  selfEdit: { enabled: false },
  mail: null,
  metadata: {},
};

/** Fills in the defaults, and normalises what can be written in several ways. */
export function completeDefinition(draft: DefinitionDraft): Definition {
  const name = draft.name.normalize('NFC');
  const { enabled = false, fields } = draft.selfEdit ?? {};
  const skills = [...new Set(draft.skills?.map(skillSlug))].sort();
  const documents = new Map(draft.ownSkills?.map((skill) => [skillSlug(skill.slug), skill]));
  // Every definition passes through here, so this keeps the password out of all events.
  const mail = omit(draft.mail ?? {}, ['password']);
  return {
    ...DEFAULT_DEFINITION,
    ...draft,
    name,
    agentMdPath: draft.agentMdPath ?? `/agents/${name}/AGENTS.md`,
    skills,
    ownSkills: skills.flatMap((slug) => {
      const document = documents.get(slug);
      if (!document) return [];
      const { frontmatter = {}, ...texts } = document;
      return { ...texts, ...(keysOf(frontmatter).length > 0 && { frontmatter }), slug };
    }),
    selfEdit: fields ? { enabled, fields: SELF_EDITABLE.filter((field) => fields.includes(field)) } : { enabled },
    mail: keysOf(mail).length > 0 ? mail : null,
  };
}

export function skillSlug(slug: string): string {
  return slug.toLowerCase().normalize('NFC');
}

export function changesBetween(before: Definition, after: Definition): Partial<Definition> {
  return pick(
    after,
    keysOf(DEFAULT_DEFINITION).filter((field) => !sameJson(before[field], after[field])),
  );
}

export function touchesBudget(changes: Partial<Definition>): boolean {
  return 'budgetPolicyId' in changes || CAP_FIELDS.some((field) => field in changes);
}

/** Whether a change can make the definition ask for more than its model offers. */
export function touchesModel(before: Definition, after: Definition): boolean {
  return (
    (['adapterId', 'modelId', 'effort', 'contextSize'] as const).some((field) => before[field] !== after[field]) ||
    before.runtime_policy.context?.max_tokens !== after.runtime_policy.context?.max_tokens
  );
}

/** Checks the rules that span fields, and the size limits. */
export function assertValidDefinition(definition: Definition): void {
  const faults = [
    ...overLimit('sections', definition.sections.length, DEFINITION_LIMITS.sections),
    ...overLimit('skills', definition.skills.length, DEFINITION_LIMITS.skills),
    ...overLimit('identity', keysOf(definition.identity).length, DEFINITION_LIMITS.identityFields),
    ...repeatedSections(definition.sections),
    ...policyFaults(definition.runtime_policy, definition.contextSize),
  ];
  if (faults.length > 0) throw Refused.invalid(faults);

  const bytes = jsonBytes(definition);
  if (bytes > DEFINITION_LIMITS.definitionBytes) {
    const largest = keysOf(DEFAULT_DEFINITION).reduce((a, b) =>
      jsonBytes(definition[b]) > jsonBytes(definition[a]) ? b : a,
    );
    const detail = `The definition would have ${bytes} bytes as JSON; the limit is ${DEFINITION_LIMITS.definitionBytes}.`;
    throw new Refused('too_large', 'definition_too_large', detail, [
      { path: largest, message: 'is its largest field' },
    ]);
  }
}

function overLimit(path: string, count: number, limit: number): FieldError[] {
  return count > limit ? [{ path, message: `may have at most ${limit} entries` }] : [];
}

function repeatedSections(sections: Section[]): FieldError[] {
  const names = sections.map(({ name }) => name);
  return names.flatMap((name, index) =>
    names.indexOf(name) < index ? { path: `sections.${index}.name`, message: 'is the name of an earlier section' } : [],
  );
}
