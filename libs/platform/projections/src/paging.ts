import {
  decodeCursor,
  encodeCursor,
  PAGE_SIZE,
  pageOf,
  type Page,
  type PageRequest,
  type SortValue,
} from '@muster/paging';
import type { Collection, Document, Filter } from 'mongodb';
import type { DocumentWithId } from './projection';

export const MAX_PAGE_BYTES = 1024 * 1024;

export interface PagedFind<Doc, Field extends keyof Doc> {
  filter: Filter<Doc>;
  /** Together these fields must be unique among the documents that match. */
  sort: { [Sorted in keyof Doc]?: 1 | -1 };
  /** The fields to fetch, beside those of the sort. All, when left out. */
  fields?: readonly Field[];
  /** Stages that run on the sorted documents, and may drop some. */
  then?: Document[];
  /** For documents that can be large. A page then ends early, once it holds `MAX_PAGE_BYTES`. */
  bytesOf?: (doc: Doc) => number;
}

/** Pages by the sort values of the last item, so a deep page costs no more than the first. */
export async function findPage<Doc extends DocumentWithId, Field extends keyof Doc = keyof Doc>(
  collection: Collection<Doc>,
  { filter, sort, fields, then = [], bytesOf }: PagedFind<Doc, Field>,
  { limit = PAGE_SIZE.default, cursor }: PageRequest,
): Promise<Page<Pick<Doc, Field>>> {
  const order = Object.entries(sort) as [keyof Doc & string, 1 | -1][];
  const match = cursor === undefined ? filter : { $and: [filter, after(order, decodeCursor(cursor, order.length))] };
  const pipeline = [{ $match: match }, { $sort: sort }, ...then, { $limit: limit + 1 }];
  if (fields)
    pipeline.push({ $project: Object.fromEntries([...fields, ...Object.keys(sort)].map((name) => [name, 1])) });
  const matching = collection.aggregate<Doc>(pipeline);
  const { found, size } = bytesOf
    ? await takeUpToSize(matching, bytesOf)
    : { found: await matching.toArray(), size: limit };
  return pageOf(found, Math.min(limit, size), (last) => encodeCursor(order.map(([field]) => last[field] as SortValue)));
}

async function takeUpToSize<Doc>(
  docs: AsyncIterable<Doc>,
  bytesOf: (doc: Doc) => number,
): Promise<{ found: Doc[]; size: number }> {
  const found: Doc[] = [];
  let bytes = 0;
  for await (const doc of docs) {
    if (bytes >= MAX_PAGE_BYTES) return { found: [...found, doc], size: found.length };
    found.push(doc);
    bytes += bytesOf(doc);
  }
  return { found, size: found.length };
}

function after(order: [string, 1 | -1][], values: SortValue[]): Document {
  return {
    $or: order.map(([field, direction], index) => ({
      ...Object.fromEntries(order.slice(0, index).map(([tied], at) => [tied, values[at]])),
      [field]: { [direction === 1 ? '$gt' : '$lt']: values[index] },
    })),
  };
}

/** Drops undefined conditions, which mean "no filter". */
export function definedConditions<Doc>(conditions: { [Field in keyof Doc]?: unknown }): Filter<Doc> {
  return Object.fromEntries(Object.entries(conditions).filter(([, value]) => value !== undefined)) as Filter<Doc>;
}

/** Matches the text itself, whatever it would mean in a regular expression. */
export function containingAll(field: string, words: string[]): Document {
  return words.length > 0 ? { $and: words.map((word) => ({ [field]: containing(word) })) } : {};
}

export function containing(text: string): { $regex: string } {
  return { $regex: text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') };
}
