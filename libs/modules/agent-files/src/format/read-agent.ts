import { AGENT_ROLE_IDS, AgentChanges, CAP_FIELDS, DEFAULT_DEFINITION, DEFINITION_LIMITS } from '@muster/agents';
import { Refused } from '@muster/domain';
import { assertStorable, MAX_JSON_VALUES, parseDto } from '@muster/http';
import { isObject, keysOf, measureJson, omit, pick } from '@muster/json';
import {
  FileError,
  keyLines,
  parseMarkdownFile,
  type FileRules,
  type MarkdownFile,
  type ScalarMode,
} from '@muster/yaml';
import type { AgentFile, ExportOf } from './agent-file';
import { joinBody, splitBody, type Texts } from './body';
import { aliasesOf, asHandle, handleOf, stemOf } from './handles';

type Fields = Record<string, unknown>;

const TYPED = [
  ...CAP_FIELDS,
  'contextSize',
  'maxConcurrentTasks',
  'runtime_policy',
  'selfEdit',
  'silenceTimeoutMinutes',
  'strictMode',
];

const FILE_RULES: FileRules = { scalarModeOf, maxTokens: 100_000, maxChars: Infinity };

const NAMING = ['slug', 'name', 'title', 'reportsTo'] as const;

/** The body supplies `persona` and `sections`, so in frontmatter they are unknown keys. */
export const SETTINGS = keysOf(
  omit(DEFAULT_DEFINITION, ['name', 'title', 'reportsTo', 'persona', 'sections', 'metadata', 'companionFiles']),
);

/** The keys that mean something to Muster. Any other goes into `metadata`. */
export const OWN_KEYS: readonly string[] = [...NAMING, ...SETTINGS, 'metadata', 'verbatim', 'exportOf'];

function scalarModeOf(key: string): ScalarMode {
  if (TYPED.includes(key)) return 'typed';
  return key !== 'mail' && [...NAMING, ...SETTINGS].some((known) => known === key) ? 'text' : 'faithful';
}

export function parseAgentFile(content: string): MarkdownFile {
  return parseMarkdownFile(content, FILE_RULES);
}

export function readAgentFile(path: string, file: MarkdownFile): AgentFile {
  const { fields: all, body } = file;
  if (!all && body.trim() === '') throw new FileError('is empty');
  assertStorable(all);
  assertSmallEnough(all, body);
  const { verbatim, exportOf, ...given } = all ?? {};
  const [slug, name, title, manager] = NAMING.map((key) => textAt(given, key));
  const stem = stemOf(path);
  const handle = asHandle(slug) ?? handleOf(name) ?? handleOf(stem) ?? handleOf(title);
  if (handle === undefined) throw new FileError('names no agent. Give it a `name` with a letter or a digit');

  const warnings: string[] = [];
  const settings = settingsIn(given, warnings);
  const unknown = omit(given, [...keysOf(settings), ...NAMING]);
  const fields = parseDto(AgentChanges, {
    title: title ?? name ?? slug ?? stem,
    description: null,
    ...omit(settings, ['skills']),
    ...textsIn(body, verbatim, warnings),
    metadata: metadataOf(unknown),
  });
  if (fields.mail?.password !== undefined)
    throw Refused.field('mail.password', 'does not belong in a file. Set it through the API');
  return {
    path,
    handle,
    takenFromPath: (slug ?? name) !== undefined ? [] : title === undefined ? ['name', 'title'] : ['name'],
    aliases: aliasesOf(handle, stem, name, title),
    reportsTo: 'reportsTo' in given ? (manager?.trim() ?? null) : undefined,
    skills: 'skills' in settings ? skillsIn(settings.skills) : undefined,
    fields: { ...fields, title: fields.title ?? handle },
    exportOf: exportMarkIn(exportOf),
    lines: keyLines(file),
    warnings,
  };
}

/** A list, or a line with commas. Without commas, `git review` is two slugs and `Code Review` is one name. */
function skillsIn(written: unknown): string[] {
  const items: unknown =
    typeof written === 'string' ? written.split(/[,\p{Lu}]/u.test(written) ? /[,\n]/ : /\s/) : written;
  if (!Array.isArray(items) || !items.every((item) => typeof item === 'string'))
    throw Refused.field('skills', 'must be a list of names');
  if (items.length > 2 * DEFINITION_LIMITS.skills)
    throw Refused.field('skills', `may have at most ${DEFINITION_LIMITS.skills} entries`);
  const names = items.map((item) => item.trim()).filter((item) => item !== '');
  if (names.some((item) => handleOf(item) === undefined))
    throw Refused.field('skills', 'has a name with no letter or digit');
  return names;
}

function exportMarkIn(written: unknown): ExportOf | undefined {
  const [, agentId, version] = /^([\w.-]{1,64})@([1-9]\d{0,8})$/.exec(typeof written === 'string' ? written : '') ?? [];
  return agentId === undefined ? undefined : { agentId, version: Number(version) };
}

function assertSmallEnough(fields: Fields | undefined, body: string): void {
  const bytes = Buffer.byteLength(body.trim());
  if (bytes > DEFINITION_LIMITS.definitionBytes) {
    const detail = `The file's text has ${bytes} bytes; the limit is ${DEFINITION_LIMITS.definitionBytes} for a whole definition.`;
    throw new Refused('too_large', 'definition_too_large', detail);
  }
  if (measureJson(Buffer.from(JSON.stringify(fields ?? {})), Infinity).values > MAX_JSON_VALUES)
    throw new FileError(`has frontmatter with more than ${MAX_JSON_VALUES} values`);
}

function textAt(fields: Fields, key: string): string | undefined {
  const value = fields[key] ?? '';
  if (typeof value !== 'string') throw Refused.field(key, 'must be text');
  return value.trim() === '' ? undefined : value;
}

/** Other tools use `role` too, and more loosely. A key without a value has its default. */
function settingsIn(given: Fields, warnings: string[]): Fields {
  const keys = SETTINGS.filter((key) => key in given);
  const settings: Fields = Object.fromEntries(keys.map((key) => [key, given[key] ?? DEFAULT_DEFINITION[key]]));
  const { role = null } = settings;
  if (role === null || AGENT_ROLE_IDS.some((id) => id === role)) return settings;
  warnings.push(`role is none of ${AGENT_ROLE_IDS.join(', ')}, so it is kept in metadata.`);
  return omit(settings, ['role']);
}

/** An export adds `verbatim` if Markdown cannot hold its texts exactly. It is used unless the body was edited. */
function textsIn(body: string, verbatim: unknown, warnings: string[]): Texts {
  const { warnings: repeats, persona, sections } = splitBody(body);
  if (verbatim !== undefined) {
    const exact = { persona: null, sections: [], ...parseDto(AgentChanges, verbatim) };
    if (joinBody(exact).replace(/\r\n?/g, '\n').trim() === body.trim()) return pick(exact, ['persona', 'sections']);
    warnings.push('The body is not what `verbatim` holds, so the body counts. Remove `verbatim`.');
  }
  warnings.push(...repeats);
  return { persona, sections };
}

/** Unknown keys join those under `metadata`, unless that would overwrite one. */
function metadataOf(unknown: Fields): Fields {
  const { metadata = null, ...others } = unknown;
  if (metadata === null) return others;
  const canJoin = isObject(metadata) && keysOf(others).every((key) => !Object.hasOwn(metadata, key));
  return canJoin ? { ...metadata, ...others } : unknown;
}
