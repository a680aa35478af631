import { Refused } from '@muster/domain';
import { PAGE_SIZE, pageOf, type Page, type PageRequest } from './page';

export type SortValue = string | number;

/** A cursor holds the sort values of the last item shown, so a page never shifts when items come or go. */
export function encodeCursor(values: SortValue[]): string {
  return Buffer.from(JSON.stringify(values)).toString('base64url');
}

export function decodeCursor(cursor: string, length: number): SortValue[] {
  try {
    const values: unknown = JSON.parse(Buffer.from(cursor, 'base64url').toString());
    if (Array.isArray(values) && values.length === length && values.every(isSortValue)) return values;
  } catch {
    // Refused below, like any other text that is no cursor.
  }
  throw badCursor();
}

export function badCursor(): Refused {
  return Refused.field('cursor', 'is not a cursor of this list', 'invalid_cursor');
}

/** Pages a list that is already in memory, in the order of a key that is unique within it. */
export function pageBy<T>(all: Iterable<T>, keyOf: (item: T) => string, request: PageRequest): Page<T> {
  const after = request.cursor === undefined ? undefined : String(decodeCursor(request.cursor, 1)[0]);
  const rest = [...all].filter((item) => after === undefined || keyOf(item) > after);
  rest.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return pageOf(rest, request.limit ?? PAGE_SIZE.default, (last) => encodeCursor([keyOf(last)]));
}

/** Pages a list that is in memory and in order. The cursor is an index into it. */
export function pageByIndex<T>(all: readonly T[], { cursor, limit = PAGE_SIZE.default }: PageRequest): Page<T> {
  const start = cursor === undefined ? 0 : Number(decodeCursor(cursor, 1)[0]) + 1;
  if (!Number.isInteger(start) || start < 0) throw badCursor();
  return pageOf(all.slice(start, start + limit + 1), limit, () => encodeCursor([start + limit - 1]));
}

function isSortValue(value: unknown): value is SortValue {
  return typeof value === 'string' || Number.isFinite(value);
}
