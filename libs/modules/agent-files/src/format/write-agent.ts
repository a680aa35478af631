import { changesBetween, type AgentOrigin, type Definition } from '@muster/agents';
import { Refused } from '@muster/domain';
import { isObject, keysOf, omit, pick, sameJson, type JsonObject } from '@muster/json';
import { editFrontmatter, FileError, splitFile, toYaml } from '@muster/yaml';
import { definitionIn } from './agent-file';
import { joinBody, readsAs } from './body';
import { editBody } from './edit-body';
import { handleOf } from './handles';
import { OWN_KEYS, parseAgentFile, readAgentFile, SETTINGS } from './read-agent';

type Fields = Record<string, unknown>;

const NOT_IN_FILES = ['agentMdPath', 'companionFiles'] as const;

export interface AgentToWrite {
  id: string;
  version: number;
  definition: Definition;
  /** What the file is to call the manager. */
  manager: string | null;
  /** The file that the agent was last imported from. */
  original?: { origin: AgentOrigin; content: string };
}

export function writeAgentFile(agent: AgentToWrite): string {
  return (agent.original && editOriginal(agent, agent.original.origin, agent.original.content)) ?? newFile(agent);
}

/** It has every field, and `exportOf`, by which an import finds the version to merge against. */
function newFile({ id, version, definition, manager }: AgentToWrite): string {
  const { name, persona, sections, metadata } = definition;
  const body = joinBody(definition);
  const fields = {
    ...(handleOf(name) !== name && { slug: name }),
    ...omit(definition, ['persona', 'sections', 'metadata', 'companionFiles']),
    reportsTo: manager,
    ...metadataKeys(metadata, (key) => OWN_KEYS.includes(key)),
    ...(!readsAs(body, definition) && { verbatim: { persona, sections } }),
    exportOf: `${id}@${version}`,
  };
  return `---\n${toYaml(fields)}---\n${body && `\n${body}`}`;
}

/** Undefined if the edited file would not read back right, as when a YAML alias repeats a changed value. */
function editOriginal({ definition, manager }: AgentToWrite, origin: AgentOrigin, content: string): string | undefined {
  try {
    const parsed = parseAgentFile(content);
    const file = readAgentFile(origin.path, parsed);
    const changes = omit(changesBetween(definitionIn(file, origin.resolved, []), definition), NOT_IN_FILES);
    if (keysOf(changes).length === 0) return content;

    const written = parsed.fields ?? {};
    const fields: Fields = {
      ...withMetadata(written, file.fields.metadata ?? {}, definition),
      ...pick(
        definition,
        SETTINGS.filter((key) => key in changes),
      ),
      ...('name' in changes && nameKey(written, file.handle, definition.name)),
      ...('title' in changes && { title: definition.title }),
      ...('reportsTo' in changes && { reportsTo: manager }),
      ...('skills' in changes && { skills: skillsKey(written.skills, file.skills ?? [], origin, definition.skills) }),
    };
    const parts = splitFile(content, parsed);
    let { body } = parts;
    if ('persona' in changes || 'sections' in changes) {
      const edited = editBody(parts, definition);
      const fits = readsAs(edited, definition);
      body = fits ? edited : `\n${joinBody(definition)}`;
      fields.verbatim = fits ? undefined : pick(definition, ['persona', 'sections']);
    }
    const text = editFrontmatter(parts, parsed, fields) + body;
    return describes(text, origin, definition) ? text : undefined;
  } catch (error) {
    if (error instanceof FileError || error instanceof Refused) return undefined;
    throw error;
  }
}

function describes(text: string, { path }: AgentOrigin, definition: Definition): boolean {
  const file = readAgentFile(path, parseAgentFile(text));
  const readBack = definitionIn(file, pick(definition, ['name', 'reportsTo', 'skills']), []);
  // A title that the file never had follows its name.
  return keysOf(omit(changesBetween(readBack, definition), [...NOT_IN_FILES, 'title'])).length === 0;
}

/** A `name` that is more than the handle, such as "Code Reviewer", stays. */
function nameKey(written: Fields, oldHandle: string, name: string): Fields {
  const isNameTheHandle = !('slug' in written) && written.name === oldHandle && handleOf(name) === name;
  return isNameTheHandle ? { name } : { slug: name };
}

/** Skills that stay keep their spelling and order, and a line with commas stays one. */
function skillsKey(written: unknown, names: string[], { resolved }: AgentOrigin, slugs: string[]): string | string[] {
  const items = [
    ...names.filter((_, index) => slugs.includes(resolved.skills[index] ?? '')),
    ...slugs.filter((slug) => !resolved.skills.includes(slug)),
  ];
  return typeof written === 'string' ? items.join(', ') : items;
}

/** Each key stays where the file has it. A new one goes to the top level, where other tools look for it. */
function withMetadata(written: Fields, old: JsonObject, { metadata, role }: Definition): Fields {
  const nested = isObject(written.metadata) ? written.metadata : {};
  const isNested = (key: string): boolean =>
    Object.hasOwn(nested, key) ||
    (OWN_KEYS.includes(key) && !(key === 'role' && role === null && sameJson(written.role, metadata.role)));
  const isUnchanged = sameJson(old, metadata) && !('role' in old && isNested('role'));
  if (isUnchanged) return written;
  const oldKeys = keysOf(old).filter((key) => !Object.hasOwn(nested, key));
  return { ...omit(written, [...oldKeys, 'metadata']), ...metadataKeys(metadata, isNested) };
}

function metadataKeys(metadata: JsonObject, isNested: (key: string) => boolean): Fields {
  const nested = keysOf(metadata).filter(isNested);
  return { ...omit(metadata, nested), ...(nested.length > 0 && { metadata: pick(metadata, nested) }) };
}
