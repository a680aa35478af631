import type { FileOrigin } from '@muster/agents';
import { foldCase } from '@muster/domain';
import { isFolderFile } from '@muster/file-layout';
import type { ReadFile } from '../format/agent-file';
import type { ImportContext, Incoming } from './incoming';
import { isNumberedFrom, withoutNumber } from './numbering';
import type { ImportSource } from './source';

/** An agent or a skill that a file may belong to. */
export interface Known {
  id: string;
  name: string;
  origin: FileOrigin | null;
  /** An agent's `agentMdPath`. */
  path?: string;
}

export interface Match<K extends Known> {
  known: K;
  /** Whether the file is now its origin. A copy from elsewhere is merged in like an edit. */
  isOrigin: boolean;
  movedFrom?: string;
}

type File = Incoming<ReadFile>;

/** Limits the texts that one file is compared with, so that many namesakes do not take quadratic time. */
const MAX_COMPARED = 20;

export interface MatchRules<F extends File, K extends Known> {
  /** Whether the file has much of the text that it has or had. */
  resembles: (file: F, known: K) => boolean;
  /** The one of which the file says that it is a copy. */
  copyOf?: (file: F) => K | undefined;
}

/** Finds each file's agent or skill. The most reliable rule goes first, and nothing gets two files. */
export function matchFiles<F extends File, K extends Known>(
  files: F[],
  all: K[],
  { source, unreadable }: Pick<ImportContext, 'source' | 'unreadable'>,
  { resembles, copyOf }: MatchRules<F, K>,
): Map<F, Match<K>> {
  const placeOf = ({ origin }: K): string | undefined => source.pathOf(origin);
  const sent = new Set(files.map(({ path }) => path));
  const departed = all.filter((known) => {
    const place = placeOf(known);
    return place !== undefined && !unreadable.has(place) && (sent.has(place) || source.mayBeGone(place));
  });
  const [byId, byPlace] = [indexBy(all, ({ id }) => [id]), indexBy(all, (known) => [placeOf(known)])];
  const byPath = indexBy(all, ({ origin, path }) => [origin?.path, path]);
  const movable = indexBy(departed, ({ origin }) =>
    [origin?.sha256, origin?.handle].flatMap((key) => [key, withEnding(key, origin?.path)]),
  );
  // Unless the old file is known to be gone, it may only be outside this import, so a move needs more evidence.
  const movedTo = (file: F, key: string): K[] =>
    source.isSurveyed
      ? movable(key)
      : movable(key).filter(
          (known) =>
            known.origin?.handle === file.handle && (byPlace(file.path).length === 0 || sent.has(placeOf(known) ?? '')),
        );
  const resembling = (file: F, candidates: K[]): K[] =>
    candidates.slice(0, MAX_COMPARED).filter((known) => resembles(file, known));
  const unclaimed = indexBy(
    all.filter(({ origin }) => !origin),
    ({ name }) => [foldCase(name), foldCase(withoutNumber(name))],
  );
  const hasHandle = (file: F) => (known: K) =>
    known.origin ? [known.origin.handle, known.name].includes(file.handle) : isNumberedFrom(known.name, file.handle);

  const rules: Record<string, (file: F) => (K | undefined)[]> = {
    named: ({ target }) => byId(target?.agentId),
    sameFile: (file) =>
      source.name === null
        ? byPath(file.path).filter(hasHandle(file)).sort(likeliestFirst(file))
        : byPlace(file.path).filter(hasHandle(file)),
    movedWithItsFolder: (file) => movedTo(file, withEnding(file.sha256, file.path)),
    movedWithItsFolderAndEdited: (file) => resembling(file, movedTo(file, withEnding(file.handle, file.path))),
    moved: (file) => movedTo(file, file.sha256),
    movedAndEdited: (file) => resembling(file, movedTo(file, file.handle)),
    renamed: ({ path }) => byPlace(path),
    movedAndRewritten: (file) => (source.isSurveyed && movable(file.handle).length === 1 ? movable(file.handle) : []),
    copied: (file) => [copyOf?.(file)],
    neverTracked: (file) =>
      resembling(
        file,
        unclaimed(foldCase(file.handle)).filter(({ path = '' }) => file.path.endsWith(path)),
      ),
  };
  const matches = new Map<F, Match<K>>();
  const claimed = new Set<K>();
  for (const [rule, candidatesOf] of Object.entries(rules)) {
    for (const file of files.filter((each) => !matches.has(each))) {
      const known = candidatesOf(file).find((candidate) => candidate && !claimed.has(candidate));
      if (!known) continue;
      claimed.add(known);
      const place = placeOf(known);
      const isMoved = rule.startsWith('moved') && place !== file.path;
      matches.set(
        file,
        isMoved ? { known, isOrigin: true, movedFrom: place } : { known, isOrigin: isOriginOf(known, file, source) },
      );
    }
  }
  return matches;
}

/** The key, and the last folder that the author chose: `red/lead.md`, or `red/lead/AGENTS.md`. */
function withEnding(key = '', path = ''): string {
  return [key, ...path.split('/').slice(isFolderFile(path) ? -3 : -2)].join('/');
}

function isOriginOf({ origin, path }: Known, file: File, source: ImportSource): boolean {
  if (!origin) return true;
  if (source.name !== null) return source.pathOf(origin) === file.path;
  return origin.source === null && [origin.path, path].includes(file.path);
}

function likeliestFirst({ handle }: File): (a: Known, b: Known) => number {
  const rank = ({ origin, name }: Known): number =>
    (typeof origin?.source === 'string' ? 2 : 0) + (name === handle ? 0 : 1);
  return (a, b) => rank(a) - rank(b);
}

/** The agents or skills of this source whose files are not in the import, with the paths that they had. */
export function missingFiles<K extends Known>(
  all: K[],
  matches: Iterable<Match<K>>,
  { source, unreadable }: Pick<ImportContext, 'source' | 'unreadable'>,
): { known: K; path: string }[] {
  const matched = new Set([...matches].map(({ known }) => known));
  return all.flatMap((known) => {
    const path = source.pathOf(known.origin);
    const isMissing = path !== undefined && !matched.has(known) && !unreadable.has(path) && source.mayBeGone(path);
    return isMissing ? { known, path: path.slice(1) } : [];
  });
}

function indexBy<T>(items: T[], keysOfItem: (item: T) => (string | undefined)[]): (key: string | undefined) => T[] {
  const index = new Map<string | undefined, T[]>();
  for (const item of items)
    for (const key of new Set(keysOfItem(item)))
      if (key !== undefined) (index.get(key) ?? index.set(key, []).get(key))?.push(item);
  return (key) => index.get(key) ?? [];
}
