const AT_ONCE = 16;

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let next = 0; next < items.length; next += size) yield items.slice(next, next + size);
}

/** Maps in order, with only a few of the calls under way at a time. */
export async function mapInTurns<T, U>(items: readonly T[], map: (item: T) => Promise<U>): Promise<U[]> {
  const mapped: U[] = [];
  for (const some of chunks(items, AT_ONCE)) mapped.push(...(await Promise.all(some.map(map))));
  return mapped;
}
