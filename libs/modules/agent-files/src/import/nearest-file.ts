import { folderOf, foldersAbove } from '@muster/file-layout';
import { aliasesOf, handleOf, stemOf } from '../format/handles';
import { byFolderAndName, type ImportContext } from './incoming';
import type { Known } from './matching';

export interface Target {
  path: string;
  aliases: string[];
  /** The agent's id or the skill's slug. Undefined if the file could not be imported. */
  id: string | undefined;
}

export interface Nearest {
  target: Target;
  /** Another file that fits just as well. */
  rival?: Target;
}

interface Candidate {
  target: Target;
  /** Lower is better. */
  rank: number;
}

/** Enough to pass over the file that asks, and still see a tie. */
const KEPT = 3;

const MAX_DEPTH = 1_000;

/** Finds the file that a reference means: the one that shares the deepest folder with the file that has it. */
export class NearestFile {
  /** For each folder and alias, the best files below that folder. */
  private readonly best = new Map<string, Candidate[]>();

  constructor(targets: Target[]) {
    for (const target of targets.toSorted(byFolderAndName)) {
      const folders = foldersAbove(target.path);
      for (const [exactness, alias] of target.aliases.entries()) {
        const candidate = { target, rank: exactness * MAX_DEPTH + folders.length };
        for (const key of folders.map((folder) => folder + alias))
          this.best.set(key, [...(this.best.get(key) ?? []), candidate].sort((a, b) => a.rank - b.rank).slice(0, KEPT));
      }
    }
  }

  /** `written` is a name, a relative path, or `plugin:name`. */
  find(written: string, from: string): Nearest | undefined {
    const [, plugin, name] = /^([^\s:]+):(\S+)$/.exec(written) ?? [];
    const path = /^\S*\/\S*$|\.md$/.test(written) ? joinPath(folderOf(from), written) : undefined;
    return (
      this.byAlias(written, from, from) ??
      (path === undefined ? undefined : this.byAlias(stemOf(path), path, from)) ??
      (plugin === undefined ? undefined : this.inPlugin(plugin, name, from))
    );
  }

  private inPlugin(plugin: string, name: string | undefined, from: string): Nearest | undefined {
    const homes = foldersAbove(from).flatMap((folder) => [`${folder}${plugin}/`, `${folder}plugins/${plugin}/`]);
    const home = homes.find((folder) => this.best.has(folder + (handleOf(name) ?? '')));
    return this.byAlias(name, home ?? from, from);
  }

  private byAlias(name: string | undefined, start: string, asker: string): Nearest | undefined {
    const alias = handleOf(name);
    for (const folder of alias === undefined ? [] : foldersAbove(start)) {
      const [first, second] = (this.best.get(folder + (alias ?? '')) ?? []).filter(
        ({ target }) => target.path !== asker,
      );
      if (first) return { target: first.target, rival: second?.rank === first.rank ? second.target : undefined };
    }
    return undefined;
  }
}

function joinPath(folder: string, relative: string): string {
  const steps = folder.split('/').slice(0, -1);
  for (const step of relative.split('/')) {
    if (step === '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

/** The files of earlier imports from the source, and this import's unreadable ones. */
export function otherTargets<K extends Known>(
  known: K[],
  { source, unreadable }: Pick<ImportContext, 'source' | 'unreadable'>,
  titleOf: (known: K) => string,
): Target[] {
  const earlier = known.flatMap((each) => {
    const path = source.pathOf(each.origin);
    if (path === undefined || (source.isSurveyed && source.mayBeGone(path))) return [];
    return { path, aliases: aliasesOf(each.origin?.handle, stemOf(path), titleOf(each)), id: each.id };
  });
  const paths = new Set(earlier.map(({ path }) => path));
  const failed = [...unreadable].filter((path) => !paths.has(path));
  return [...earlier, ...failed.map((path) => ({ path, aliases: aliasesOf(stemOf(path)), id: undefined }))];
}

export function ambiguity(key: string, written: string, { target, rival }: Nearest): string[] {
  if (!rival) return [];
  return [`${key} names ${written}, which fits both ${target.path} and ${rival.path}. The first was taken.`];
}
