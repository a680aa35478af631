import { deepEqual, isObject } from '../forms/paths';

export interface Conflict {
  path: string;
  mine: unknown;
  theirs: unknown;
}

/** Three-way merge of a setting, key by key. Where both sides changed one value, mine is taken. */
export function rebase<T>(base: T, mine: T, theirs: T): { values: T; conflicts: Conflict[] } {
  const conflicts: Conflict[] = [];

  function merge(path: string, original: unknown, my: unknown, their: unknown): unknown {
    if (deepEqual(my, original)) return their;
    if (deepEqual(their, original) || deepEqual(their, my)) return my;
    if (!isObject(my) || !isObject(their)) {
      conflicts.push({ path, mine: my, theirs: their });
      return my;
    }
    const old = isObject(original) ? original : {};
    const entries = Object.keys({ ...their, ...my }).map((key) => [
      key,
      merge(path ? `${path}.${key}` : key, old[key], my[key], their[key]),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  return { values: merge('', base, mine, theirs) as T, conflicts };
}
