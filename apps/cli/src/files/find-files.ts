import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { text } from 'node:stream/consumers';
import { mapConcurrently } from '@muster/async';
import {
  hasAgentFrontmatter,
  IGNORED_FOLDERS,
  isFolderFile,
  isMarkdown,
  layoutOf,
  type Bundle,
  type ListedFile,
} from '@muster/file-layout';
import { Failure, ignoreNotFound } from '../failure';
import { ignoredIn, repositoryOf } from './source';

export interface FoundFile extends ListedFile {
  /** The path on this machine. `path` is the one within the source. */
  location: string;
}

export interface Skipped {
  path: string;
  reason: string;
}

/** The files of one repository or folder. */
export interface FoundSource {
  root: string;
  bundles: Bundle<FoundFile>[];
  skipped: Skipped[];
  /** The folders that were searched whole, as paths within the source. */
  folders: string[];
  /** Every path that was seen. */
  paths: Set<string>;
}

const MAX_FRONTMATTER_BYTES = 1024 * 1024;

interface Seen {
  files: Set<string>;
  /** Each with the reason. */
  passedOver: Map<string, string>;
  ignored: ReadonlySet<string>;
}

interface Named {
  location: string;
  isFolder: boolean;
}

/** Finds the agents and skills among the named files and in the named folders. */
export async function findFiles(given: string[], root?: string): Promise<FoundSource[]> {
  const chosenRoot = root === undefined ? undefined : await resolveExisting(root);
  const byRoot = new Map<string, Named[]>();
  for (const path of given) {
    const real = await resolveExisting(path);
    const isFolder = (await stat(real)).isDirectory();
    // A symlinked file keeps the name that the user gave.
    const location = isFolder ? real : join(await realpath(dirname(path)), basename(path));
    if (chosenRoot !== undefined && !isInside(isFolder ? location : dirname(location), chosenRoot))
      throw new Failure('usage', `${path} is not inside --root.`);
    const folder = chosenRoot ?? (isFolder ? location : dirname(location));
    const sourceRoot = repositoryOf(folder) ?? ((await isHome(folder)) ? dirname(folder) : folder);
    (byRoot.get(sourceRoot) ?? byRoot.set(sourceRoot, []).get(sourceRoot))?.push({ location, isFolder });
  }
  return Promise.all([...byRoot].map(([sourceRoot, named]) => search(sourceRoot, named)));
}

async function search(root: string, named: Named[]): Promise<FoundSource> {
  const pathOf = (location: string): string => relative(root, location).split(sep).join('/').normalize('NFC');
  const folders = named.flatMap(({ location, isFolder }) => (isFolder ? location : []));
  const picked = new Set(named.flatMap(({ location, isFolder }) => (isFolder ? [] : location)));
  // A file in an agent's or a skill's folder comes with the rest of that folder.
  const homes = await mapConcurrently([...new Set([...picked].map(dirname))], async (folder) =>
    (await isHome(folder)) ? [folder] : [],
  );
  const seen: Seen = { files: new Set(picked), passedOver: new Map(), ignored: await ignoredIn(root) };
  for (const folder of [...folders, ...homes.flat()]) await walk(folder, seen);

  const files = await mapConcurrently([...seen.files].sort(), async (location) => ({
    location,
    path: pathOf(location),
    isPicked: picked.has(location),
    isDescribed: isMarkdown(location) && hasAgentFrontmatter(await beginningOf(location)),
  }));
  const { bundles, skipped } = layoutOf(files);
  const isWanted = (location: string): boolean =>
    picked.has(location) || folders.some((folder) => isInside(location, folder));
  const homeFolders = new Set(bundles.flatMap(({ main }) => (isFolderFile(main.path) ? dirname(main.location) : [])));
  const worthMentioning = skipped.filter(
    ({ file: { location } }) => isWanted(location) && (isMarkdown(location) || homeFolders.has(dirname(location))),
  );
  return {
    root,
    bundles: bundles.filter(({ main, companions }) => [main, ...companions].some(({ location }) => isWanted(location))),
    skipped: [
      ...worthMentioning.map(({ file: { path }, reason }) => ({ path, reason })),
      ...[...seen.passedOver].flatMap(([location, reason]) =>
        isWanted(location) && !picked.has(location) ? { path: pathOf(location), reason } : [],
      ),
    ],
    folders: folders.map((folder) => (folder === root ? '' : `${pathOf(folder)}/`)),
    paths: new Set(files.map(({ path }) => path)),
  };
}

async function resolveExisting(given: string): Promise<string> {
  const real = await realpath(given).catch(ignoreNotFound);
  if (real === undefined) throw new Failure('not_found', `There is no file or folder ${given}.`);
  return real;
}

function isInside(location: string, folder: string): boolean {
  const path = relative(folder, location);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** Whether the folder is that of one agent or skill, which may take its name from it. */
async function isHome(folder: string): Promise<boolean> {
  return (await readdir(folder)).some(isFolderFile);
}

async function walk(folder: string, seen: Seen): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const location = join(folder, entry.name);
    if (IGNORED_FOLDERS.includes(entry.name)) continue;
    if (seen.ignored.has(location)) seen.passedOver.set(location, 'is ignored by Git');
    else if (entry.isDirectory()) await walk(location, seen);
    else if (entry.isSymbolicLink()) seen.passedOver.set(location, 'is a link');
    else if (entry.isFile()) seen.files.add(location);
  }
}

/** A file that cannot be read is reported when it is sent. */
function beginningOf(location: string): Promise<string> {
  return text(createReadStream(location, { end: MAX_FRONTMATTER_BYTES })).catch(() => '');
}
