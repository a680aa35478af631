import { isObject, mapValues, ownValue, sameJson, type Json } from '@muster/json';
import { diff3Merge } from 'node-diff3';

/** Longer texts are compared whole, since matching lines can take quadratic time. */
const MAX_LINES = 10_000;

export interface Sides<T> {
  /** What both sides started from. */
  base: T;
  /** What Muster has now. */
  current: T;
  incoming: T;
}

export type Side = 'current' | 'incoming';

/** Something that both sides changed, differently. For a text, it holds only the lines in question. */
export interface Conflict {
  /** A field, or a path into one, such as `identity.tone` or `sections.Tone`. */
  field: string;
  base: Json;
  current: Json;
  incoming: Json;
}

export function mapSides<T, U>(sides: Sides<T>, map: (side: T) => U): Sides<U> {
  return mapValues({ ...sides }, map) as unknown as Sides<U>;
}

/** Keeps what only one side changed. Where both did, it records a conflict and takes the preferred side. */
export class ThreeWayMerge {
  readonly conflicts: Conflict[] = [];

  /** `exceptFor` names the fields in which the other side is taken. */
  constructor(
    private readonly preferred: Side = 'current',
    private readonly exceptFor: readonly string[] = [],
  ) {}

  /** `mergeParts` is tried if both sides changed the value. */
  value<T>(field: string, sides: Sides<T>, mergeParts?: () => T): T {
    const { base, current, incoming } = sides;
    if (sameJson(base, incoming) || sameJson(current, incoming)) return current;
    if (sameJson(base, current)) return incoming;
    return mergeParts ? mergeParts() : this.conflict(field, sides);
  }

  conflict<T>(field: string, sides: Sides<T>, show = (side: T): Json => side ?? null): T {
    this.conflicts.push({ field, ...mapSides(sides, show) });
    return sides[(this.preferred === 'current') === this.exceptFor.includes(field) ? 'incoming' : 'current'];
  }

  text<T extends string | null | undefined>(field: string, sides: Sides<T>): T | string {
    return this.value<T | string>(field, sides, () => {
      const { base, current, incoming } = mapSides(sides, (text) => text?.split('\n', MAX_LINES) ?? []);
      if ([base, current, incoming].some(({ length }) => length === 0 || length === MAX_LINES))
        return this.conflict(field, sides);
      const regions = diff3Merge(current, base, incoming, { excludeFalseConflicts: true });
      return regions
        .flatMap(({ ok, conflict }) => {
          if (!conflict) return ok;
          const lines = { base: conflict.o, current: conflict.a, incoming: conflict.b };
          return this.conflict(field, lines, (side) => side.join('\n'));
        })
        .join('\n');
    });
  }

  /** Merges objects key by key, at any depth. */
  json<T>(field: string, sides: Sides<T>): T {
    const { base, current, incoming } = sides;
    if (![base ?? {}, current, incoming].every(isObject)) return this.value(field, sides);
    const objects = { base: base ?? {}, current, incoming } as Sides<Record<string, unknown>>;
    return this.value(field, sides, () => {
      const entries = Object.keys({ ...objects.current, ...objects.incoming }).map((key) => {
        const members = mapSides(objects, (object) => ownValue(object, key));
        return [key, this.json(`${field}.${key}`, members)];
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as T;
    });
  }

  /** Merges lists whose order means nothing. An item that one side removed and the other changed is a conflict. */
  keyed<T>(
    field: string,
    sides: Sides<T[]>,
    keyOf: (item: T) => string,
    mergeItem?: (field: string, item: Sides<T>) => T,
  ): T[] {
    return this.value(field, sides, () => {
      const maps = mapSides(sides, (items) => new Map(items.map((item) => [keyOf(item), item])));
      return [...new Set([...maps.current.keys(), ...maps.incoming.keys()])].sort().flatMap((key) => {
        const [path, item] = [`${field}.${key}`, mapSides(maps, (map) => map.get(key))];
        return this.value(path, item, mergeItem && isOnAllSides(item) ? () => mergeItem(path, item) : undefined) ?? [];
      });
    });
  }
}

export function isOnAllSides<T>(sides: Sides<T | undefined>): sides is Sides<T> {
  return sides.base !== undefined && sides.current !== undefined && sides.incoming !== undefined;
}
