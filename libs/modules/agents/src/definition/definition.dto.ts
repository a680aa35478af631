import {
  anyText,
  Flag,
  FreeObject,
  ID,
  DropReadOnlyFields,
  Integer,
  MAX_BODY_BYTES,
  Nested,
  NestedList,
  OneOf,
  optional,
  optionalOrNull,
  PartialOf,
  PatchOf,
  singleLine,
  SomeOf,
  Text,
  TextList,
  TextMap,
  type TextMapRule,
  type TextRule,
} from '@muster/http';
import type { JsonObject } from '@muster/json';
import { READ_ONLY_FIELDS } from '../agent-view';
import { MAX_CONTEXT_TOKENS, RuntimePolicyFields } from '../runtime-policy/runtime-policy.dto';
import { AGENT_ROLE_IDS, type AgentRole } from './agent-roles';
import {
  DEFINITION_LIMITS,
  SELF_EDITABLE,
  VISIBILITIES,
  type DefinitionDraft,
  type MailSettings,
  type OwnSkill,
  type Section,
  type SelfEditSettings,
  type SkillDocument,
} from './definition';

export const MAX_CAP_CENTS = 1_000_000_000;

export const AGENT_NAME: TextRule = {
  expected: '1 to 64 letters or digits of any script, with "-", "_" and "."',
  min: 1,
  max: 64,
  // Invisible characters would let two names look the same.
  pattern: /^(?=.*[\p{L}\p{N}])(?!\p{M}|.*\p{Default_Ignorable_Code_Point})[\p{L}\p{M}\p{N}_.-]+$/u,
};

export const SKILL_SLUG: TextRule = {
  expected: 'a slug: up to 64 letters, digits, "-", "_" or ".", starting with a letter or digit',
  min: 1,
  max: 64,
  pattern: /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u,
};

/** The real limit is the size of the whole definition. */
export const LONG_TEXT: TextRule = { expected: 'text', max: MAX_BODY_BYTES };

export const SECTION_NAME = singleLine(200);

export const IDENTITY_MAP: TextMapRule = {
  key: {
    expected: 'up to 64 letters, digits, spaces, "-" or "_", starting with a letter',
    max: 64,
    pattern: /^\p{L}[\p{L}\p{M}\p{N} _-]*$/u,
  },
  value: anyText(1_000),
  max: DEFINITION_LIMITS.identityFields,
};

const ABSOLUTE_PATH: TextRule = {
  expected: 'an absolute POSIX or Windows path',
  max: 1_024,
  pattern: /^(\/|[A-Za-z]:[\\/]|\\\\)\P{Cc}+$/u,
};

const HOST: TextRule = {
  expected: 'a host name or an IP address',
  min: 1,
  max: 253,
  pattern: /^[\p{L}\p{N}_.:[\]-]+$/u,
};
const ADDRESS: TextRule = { expected: 'a mail address', max: 320, pattern: /^[^\s@]+@[^\s@]+$/u };

export class SectionFields implements Section {
  @Text(SECTION_NAME) name!: string;
  @Text(LONG_TEXT) content!: string;
}

class SelfEditFields implements Partial<SelfEditSettings> {
  @Flag(optional) enabled?: boolean;
  @SomeOf(SELF_EDITABLE, 0, { ...optional, description: 'All four when left out.' })
  fields?: SelfEditSettings['fields'];
}

export const SKILL_NAME = singleLine(200);
export const SKILL_DESCRIPTION: TextRule = {
  expected: 'text, not blank, of at most 10000 characters',
  max: 10_000,
  pattern: /\S/u,
};
export const SKILL_BODY = anyText(400_000);

export class SkillDocumentFields implements SkillDocument {
  @Text(SKILL_NAME) name!: string;
  @Text(SKILL_DESCRIPTION) description!: string;
  @Text(SKILL_BODY) body!: string;
  @FreeObject({ ...optional, description: 'The other keys of its SKILL.md.' }) frontmatter?: JsonObject;
}

class OwnSkillFields extends SkillDocumentFields implements OwnSkill {
  @Text(SKILL_SLUG) slug!: string;
}

const PASSWORD: TextRule = { expected: 'text of 1 to 1024 characters', min: 1, max: 1_024 };

@DropReadOnlyFields('hasPassword')
class MailFields implements MailSettings {
  @Text(ADDRESS, optional) address?: string;
  @Text(singleLine(320), optional) username?: string;
  @Text(HOST, optional) imapHost?: string;
  @Integer(1, 65_535, optional) imapPort?: number;
  @Text(HOST, optional) smtpHost?: string;
  @Integer(1, 65_535, optional) smtpPort?: number;
  @Text(PASSWORD, { ...optionalOrNull, description: 'Write-only: it goes to the vault. Null clears it.' })
  password?: string | null;
}

@DropReadOnlyFields(...READ_ONLY_FIELDS)
export class AgentFields implements DefinitionDraft {
  @Text(AGENT_NAME, { description: 'The handle for @-mentions. Unique in the workspace, ignoring case.' })
  name!: string;
  @Text(singleLine(200)) title!: string;
  @Text(anyText(10_000), optionalOrNull) description?: string | null;
  @Text(ABSOLUTE_PATH, { ...optional, description: '`/agents/<name>/AGENTS.md` when left out.' })
  agentMdPath?: string;
  @Text(ID, { ...optionalOrNull, description: "The id of the agent's manager." }) reportsTo?: string | null;
  @OneOf(AGENT_ROLE_IDS, optionalOrNull) role?: AgentRole | null;
  @OneOf(VISIBILITIES, optional) visibility?: DefinitionDraft['visibility'];
  @TextList(SKILL_SLUG, DEFINITION_LIMITS.skills, optional) skills?: string[];
  @NestedList(OwnSkillFields, DEFINITION_LIMITS.skills, {
    ...optional,
    description: 'Each lasts as long as its slug is in `skills`.',
  })
  ownSkills?: OwnSkill[];

  @TextMap(IDENTITY_MAP, optional) identity?: Record<string, string>;
  @Text(LONG_TEXT, optionalOrNull) persona?: string | null;
  @Text(LONG_TEXT, { ...optionalOrNull, description: 'Replaces the default system prompt.' }) systemPrompt?:
    string | null;
  @NestedList(SectionFields, DEFINITION_LIMITS.sections, optional) sections?: Section[];
  @Text(LONG_TEXT, { ...optional, description: 'Guidance for its first run.' }) onboarding?: string;

  @Text(singleLine(200), optionalOrNull) adapterId?: string | null;
  @Text(singleLine(200), optionalOrNull) modelId?: string | null;
  @Text(singleLine(64), optionalOrNull) effort?: string | null;
  @Integer(1, MAX_CONTEXT_TOKENS, optionalOrNull) contextSize?: number | null;
  @Flag(optional) strictMode?: boolean;

  @Integer(0, MAX_CAP_CENTS, { ...optional, description: '0 is unlimited.' }) monthlyBudgetCents?: number;
  @Integer(0, MAX_CAP_CENTS, { ...optional, description: 'For a UTC day. 0 is unlimited.' }) dailyBudgetCents?: number;
  @Integer(0, MAX_CAP_CENTS, { ...optional, description: 'For a run together with its children. 0 is unlimited.' })
  runBudgetCents?: number;
  @Text(ID, { ...optionalOrNull, description: 'Only an admin changes it.' }) budgetPolicyId?: string | null;
  @Integer(1, 240, optionalOrNull) silenceTimeoutMinutes?: number | null;
  @Integer(1, 10_000, optional) maxConcurrentTasks?: number;
  @Text(ID, optionalOrNull) runtimeProfileId?: string | null;
  @Nested(RuntimePolicyFields, {
    ...optional,
    whole: true,
    description: 'Always replaced whole. `{}` restores the defaults.',
  })
  runtime_policy?: RuntimePolicyFields;

  @Nested(SelfEditFields, optional) selfEdit?: SelfEditFields;
  @Nested(MailFields, { ...optionalOrNull, description: 'Only an admin changes it.' })
  mail?: MailFields | null;
  @FreeObject({ ...optional, description: 'Free JSON, kept as given.' }) metadata?: JsonObject;
}

export class AgentChanges extends PartialOf(AgentFields) {}

export class AgentPatch extends PatchOf(AgentFields) {}

export class CloneFields extends PartialOf(AgentFields, 'name') {}
