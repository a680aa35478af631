const AT_ONCE = 16;

/** Maps in order, with only a few of the calls under way at a time. */
export async function mapInTurns<T, U>(items: readonly T[], map: (item: T) => Promise<U>): Promise<U[]> {
  const mapped: U[] = [];
  for (let next = 0; next < items.length; next += AT_ONCE) {
    mapped.push(...(await Promise.all(items.slice(next, next + AT_ONCE).map(map))));
  }
  return mapped;
}
