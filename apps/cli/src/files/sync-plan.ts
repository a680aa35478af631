import type { Schemas } from '@muster/client';
import { foldCase } from '@muster/domain';
import { SYNC_FOLDER } from '@muster/file-layout';
import { omit, sha256 } from '@muster/json';
import { toYaml } from '@muster/yaml';
import type { SyncedAgents } from './sync-records';

/** Its content is fetched only if it must be written. */
export interface FileEntry {
  path: string;
  sha256: string;
  executable?: boolean;
  content: () => Promise<string | Buffer>;
}

/** A file, or a link to a folder. Paths are relative to the synced folder, and use `/`. */
export type Entry = FileEntry | { path: string; linkTo: string };

export interface SyncedAgent extends Pick<
  Schemas['AgentView'],
  'id' | 'name' | 'version' | 'skills' | 'ownSkills' | 'companionFiles'
> {
  agentsMd: string;
}

export interface SyncedSkill extends Pick<Schemas['Skill'], 'id' | 'shared' | 'files'> {
  skillMd: string;
}

export interface SyncPlan {
  entries: Entry[];
  /** Slugs with no document. */
  unlisted: string[];
  versions: SyncedAgents;
}

const PORTABLE = /^[\p{L}\p{N}_-]([\p{L}\p{M}\p{N}_.-]*[\p{L}\p{M}\p{N}_-])?$/u;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)/i;
const MAX_NAME_BYTES = 200;

/** With `isFlat`, the one agent's files go into the folder itself. */
export function planSync(
  agents: SyncedAgent[],
  library: SyncedSkill[],
  isFlat: boolean,
  download: (sha256: string) => Promise<Buffer>,
): SyncPlan {
  const entries = new Map<string, Entry>();
  const add = (entry: Entry): unknown => entries.set(entry.path, entry);
  const addFiles = (folder: string, files: Schemas['StoredFile'][]): void => {
    for (const { path, sha256: hash, executable } of files)
      add({ path: folder + path, sha256: hash, executable, content: () => download(hash) });
  };
  const [unlisted, versions] = [new Set<string>(), {} as SyncedAgents];
  const agentFolder = folderNames(agents.map(({ name }) => name));
  const libraryFolder = folderNames(library.map(({ id }) => id));

  for (const { id: agentId, version, name, skills, ownSkills, companionFiles, agentsMd } of agents) {
    const home = isFlat ? '' : `${agentFolder(name)}/`;
    add(textEntry(`${home}AGENTS.md`, agentsMd));
    addFiles(home, companionFiles);
    versions[`${home}AGENTS.md`] = { agentId, version };

    const listed = library.filter(({ id, shared }) => shared || skills.includes(id));
    const documents = new Map<string, SyncedSkill | Schemas['OwnSkill']>([
      ...listed.map((skill) => [skill.id, skill] as const),
      ...ownSkills.map((skill) => [skill.slug, skill] as const),
    ]);
    const linkName = folderNames([...documents.keys()]);
    for (const [slug, document] of documents) {
      const place =
        'slug' in document ? `own/${agentFolder(name)}/${linkName(slug)}` : `library/${libraryFolder(slug)}`;
      const linkTo = `${SYNC_FOLDER}/${place}`;
      if (!entries.has(`${linkTo}/SKILL.md`)) {
        add(textEntry(`${linkTo}/SKILL.md`, 'slug' in document ? ownSkillFile(document) : document.skillMd));
        if ('files' in document) addFiles(`${linkTo}/`, document.files);
      }
      add({ path: `${home}.agents/skills/${linkName(slug)}`, linkTo });
    }
    for (const slug of skills) if (!documents.has(slug)) unlisted.add(slug);
  }
  return { entries: [...entries.values()], unlisted: [...unlisted].sort(), versions };
}

export function textEntry(path: string, text: string): FileEntry {
  return { path, sha256: sha256(text), content: () => Promise.resolve(text) };
}

/**
 * Maps names to folder names that are unique on any file system. A name that is unsafe or ambiguous gets
 * a hash after `~`, a character that no name contains.
 */
export function folderNames(names: string[]): (name: string) => string {
  const counts = new Map<string, number>();
  for (const key of names.map(foldCase)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (name) => {
    const isPortable =
      PORTABLE.test(name) && !RESERVED_ON_WINDOWS.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;
    if (isPortable && counts.get(foldCase(name)) === 1) return name;
    const readable = Array.from(name.replace(/[^\p{L}\p{M}\p{N}-]/gu, '_')).slice(0, 32);
    return `${readable.join('')}~${sha256(name).slice(0, 8)}`;
  };
}

/** The Agent Skills specification wants `name` to be the name of the skill's folder. */
function ownSkillFile({ slug, description, frontmatter, body }: Schemas['OwnSkill']): string {
  return `---\n${toYaml({ name: slug, description, ...omit(frontmatter ?? {}, ['name', 'description']) })}---\n\n${body}`;
}
