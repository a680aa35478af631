type Value = string | number | boolean | string[] | undefined;

/** Fills a route's path from the input, and makes the rest of the input its query. */
export function requestUrl(base: string, path: string, input: Record<string, Value>): string {
  const rest = new Map(Object.entries(input));
  const filled = path.replace(/{(\w+)}/g, (_, name: string) => {
    const part = String(rest.get(name) ?? '');
    // However these are escaped, a URL takes them as steps to another route.
    if (['', '.', '..'].includes(part)) throw new RangeError(`${name} must not be empty, "." or "..".`);
    rest.delete(name);
    return encodeURIComponent(part);
  });
  const query = new URLSearchParams();
  for (const [name, value] of rest) if (value !== undefined) query.set(name, String(value));
  return `${base.replace(/\/$/, '')}${filled}${query.size > 0 ? '?' : ''}${query.toString()}`;
}
