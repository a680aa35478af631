// Which files of a repository are agents, which are skills, and which belong to one of those. The server, the command
// line and the console must agree on it. Paths use `/`.

export interface ListedFile {
  path: string;
  /** Whether it is Markdown whose frontmatter names or describes something: see `hasAgentFrontmatter`. */
  isDescribed: boolean;
  /** A Markdown file that somebody picked by itself is an agent, whatever it is called. */
  isPicked?: boolean;
}

/** An agent or a skill: its main file, and the other files of its folder. */
export interface Bundle<File> {
  kind: 'agent' | 'skill';
  main: File;
  companions: File[];
}

export interface Layout<File> {
  bundles: Bundle<File>[];
  /** Each reason completes the sentence "The file …". */
  skipped: { file: File; reason: string }[];
}

export const SYNC_FOLDER = '.muster-sync';

export const IGNORED_FOLDERS = ['.git', 'node_modules', '__pycache__', '.venv', '.muster', SYNC_FOLDER];

const LOCAL_FILE = /^(\.env(\.(?!example$|sample$|template$).*)?|\.DS_Store|Thumbs\.db|\.git)$/;
const PROJECT_DOC =
  /^((README|CHANGELOG|CONTRIBUTING|LICEN[CS]E|CODE_OF_CONDUCT)([._][\w-]+)?|CLAUDE(\.local)?|GEMINI|COMPANY|TEAM|PROJECT|TASK)\.md$|^(readme|Readme|changelog|contributing|license)\.md$/;
const IN_CAPITALS = /^[A-Z][A-Z\d_-]+\.md$/;
const NOT_AGENT_FOLDERS = ['commands', 'hooks', 'output-styles', 'ISSUE_TEMPLATE'];
const DOCUMENT_FOLDERS = ['docs', 'references', 'templates', 'examples', '.github'];
const PLUGIN_FOLDERS = ['.claude-plugin', 'agents', 'commands'];

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown|mdc)$/i.test(path);
}

/** Whether the file is named after its folder. */
export function isFolderFile(path: string): boolean {
  return /(^|\/)(AGENTS|SKILL)\.md$/i.test(path);
}

export function hasAgentFrontmatter(text: string): boolean {
  const [opening = '', frontmatter = ''] = text.split(/^(?:\uFEFF)?(?:---|\.\.\.)[ \t]*$/m, 2);
  return (
    /^(<!--[^>]*-->)?$/.test(opening.trim()) && /^["']?(name|description|slug|reportsTo)["']?\s*:/m.test(frontmatter)
  );
}

/** With its trailing `/`. Empty for a file at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** The folders that hold the path, nearest first. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folderOf(path); folder !== '';) folders.push((folder = folderOf(folder.slice(0, -1))));
  return folders;
}

export function layoutOf<File extends ListedFile>(files: File[]): Layout<File> {
  const layout: Layout<File> = { bundles: [], skipped: [] };
  const add = (kind: Bundle<File>['kind'], main: File): Bundle<File> =>
    layout.bundles[layout.bundles.push({ kind, main, companions: [] }) - 1] as Bundle<File>;
  const nearest = (homes: Map<string, Bundle<File>>, { path }: File): Bundle<File> | undefined =>
    homes.get(foldersAbove(path).find((folder) => homes.has(folder)) ?? '\0');

  const [skills, agents] = [new Map<string, Bundle<File>>(), new Map<string, Bundle<File>>()];
  for (const file of files) if (/^SKILL\.md$/i.test(nameOf(file))) skills.set(folderOf(file.path), add('skill', file));
  for (const file of files)
    if (/^AGENTS\.md$/i.test(nameOf(file)) && !nearest(skills, file) && !isProjectInstructions(file))
      agents.set(folderOf(file.path), add('agent', file));

  const mains = new Set(layout.bundles.map(({ main }) => main));
  const plugins = pluginFolders(files);
  for (const file of files.filter((each) => !mains.has(each))) {
    const agent = nearest(agents, file);
    const owner = nearest(skills, file) ?? (agent && isCompanionOf(agent.main, file) ? agent : undefined);
    const reason = whyLocal(file) ?? (owner || file.isPicked ? undefined : whyNoAgent(file, plugins));
    if (reason) layout.skipped.push({ file, reason });
    else if (owner) owner.companions.push(file);
    else add('agent', file);
  }
  return layout;
}

function nameOf({ path }: ListedFile): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function folderNames({ path }: ListedFile): string[] {
  return path.split('/').slice(0, -1).filter(Boolean);
}

function isProjectInstructions(file: ListedFile): boolean {
  return /^\/?AGENTS\.md$/i.test(file.path) && !file.isDescribed && !file.isPicked;
}

/** An AGENTS.md may also hold a project's instructions for coding tools. The code around that one is not an agent's. */
function isCompanionOf(main: ListedFile, file: ListedFile): boolean {
  const [name, home] = [nameOf(file), folderNames(main)];
  const below = folderNames(file).slice(home.length);
  if ([...below, name].some((step) => /^\.[^.]/.test(step)) || below.includes('agents')) return false;
  if (file.isDescribed && !IN_CAPITALS.test(name) && below.length === 0) return false;
  if (home.length === 0) return below.length === 0 && IN_CAPITALS.test(name) && !PROJECT_DOC.test(name);
  const isDedicated = main.isDescribed || home.at(-2) === 'agents';
  if (below.length === 0) return isDedicated || isMarkdown(name);
  return (
    isDedicated && (!file.isDescribed || [...DOCUMENT_FOLDERS, ...NOT_AGENT_FOLDERS, 'memory'].includes(below[0] ?? ''))
  );
}

function whyLocal(file: ListedFile): string | undefined {
  const isLocal = LOCAL_FILE.test(nameOf(file)) || folderNames(file).some((name) => IGNORED_FOLDERS.includes(name));
  return isLocal ? 'belongs to one machine' : undefined;
}

/** The folders that keep their agents in a folder of their own, as a plugin does. */
function pluginFolders(files: ListedFile[]): Set<string> {
  return new Set(
    files.flatMap(({ path }) => {
      const steps = path.split('/');
      const at = steps.slice(0, -1).findLastIndex((step) => PLUGIN_FOLDERS.includes(step));
      return at < 0 ? [] : folderOf([...steps.slice(0, at), ''].join('/'));
    }),
  );
}

function whyNoAgent(file: ListedFile, plugins: Set<string>): string | undefined {
  const [name, folders] = [nameOf(file), folderNames(file)];
  if (!isMarkdown(name)) return 'is not Markdown, and is in no folder of an agent or a skill';
  if (PROJECT_DOC.test(name) || isProjectInstructions(file)) return 'is about the project';
  const kindOfFolder = folders.findLast((folder) => folder === 'agents' || NOT_AGENT_FOLDERS.includes(folder));
  if (kindOfFolder !== undefined && kindOfFolder !== 'agents') return `is in a folder of ${kindOfFolder}`;
  const isSample = DOCUMENT_FOLDERS.includes(folders.at(-1) ?? '') && plugins.has(foldersAbove(file.path)[1] ?? '\0');
  if (isSample && kindOfFolder === undefined) return `is in the ${folders.at(-1) ?? ''} of a plugin`;
  if (file.isDescribed || folders.at(-1) === 'agents') return undefined;
  const isDocument =
    IN_CAPITALS.test(name) ||
    folders.some((folder) => DOCUMENT_FOLDERS.includes(folder)) ||
    (kindOfFolder === undefined && plugins.has(folderOf(file.path)));
  return isDocument ? 'looks like a document: it has no name or description in frontmatter' : undefined;
}
