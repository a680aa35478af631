import type { ResourceChange } from '@muster/agents';
import { assertNoNewCredentials } from '@muster/credentials';
import { Refused } from '@muster/domain';
import { jsonBytes, keysOf, omit, pick, sameJson } from '@muster/json';
import { ENTRY_INFO, findEntry, type Catalogue, type CatalogueState, type Entry } from './catalogue';
import type { CatalogueEvent } from './entry.events';

/** A whole catalogue is held in memory, and its snapshot is one MongoDB document. */
export const CATALOGUE_LIMITS = { entries: 2_000, bytes: 14 * 1024 * 1024 } as const;

/** Entries never change, so each is measured once and a save does not cost the size of the catalogue. */
const SIZES = new WeakMap<object, number>();

export interface EntryChange<Fields> {
  id: string;
  revise: (existing: Fields | undefined) => Fields;
  allowSecrets?: boolean;
}

export function mustBeNew<Fields>(kind: Catalogue<Fields>, fields: Fields): EntryChange<Fields>['revise'] {
  return (existing) => {
    if (existing) throw Refused.conflict('id_taken', `There is a ${kind.noun} with this id already.`);
    return fields;
  };
}

export function mustExist<Fields>(
  kind: Catalogue<Fields>,
  change: (existing: Fields) => Fields,
): EntryChange<Fields>['revise'] {
  return (existing) => {
    if (!existing) throw Refused.notFound(kind.noun);
    return change(existing);
  };
}

export function saveEntry<Fields extends object>(
  kind: Catalogue<Fields>,
  catalogue: CatalogueState<Fields>,
  { id, revise, allowSecrets = false }: EntryChange<Fields>,
): CatalogueEvent<Fields>[] {
  const entry = findEntry(catalogue, id);
  const existing = entry && fieldsOf(entry);
  const fields = revise(existing);
  if (sameJson(existing, fields)) return [];
  if (kind.isScanned && !allowSecrets) assertNoNewCredentials(fields, existing);

  const others = catalogue.entries.filter((other) => other !== entry);
  const name = kind.nameOf(fields, id);
  if (others.some((other) => kind.nameOf(other, other.id) === name))
    throw Refused.conflict('name_taken', `There is a ${kind.noun} ${name} already.`);
  if (others.length >= CATALOGUE_LIMITS.entries || bytesOf([...others, fields]) > CATALOGUE_LIMITS.bytes) {
    const limits = `${CATALOGUE_LIMITS.entries} entries and ${CATALOGUE_LIMITS.bytes} bytes`;
    throw Refused.conflict('catalogue_full', `A workspace's ${kind.noun} list may have ${limits}. Delete some first.`);
  }
  const replaced = existing
    ? pick(
        existing,
        keysOf(existing).filter((key) => !sameJson(existing[key], fields[key])),
      )
    : null;
  return [{ type: `${kind.type}Saved`, data: { id, fields, replaced: replaced as Partial<Fields> | null } }];
}

export function deleteEntry<Fields extends object>(
  kind: Catalogue<Fields>,
  catalogue: CatalogueState<Fields>,
  id: string,
): CatalogueEvent<Fields>[] {
  const entry = findEntry(catalogue, id);
  if (!entry) throw Refused.notFound(kind.noun);
  return [{ type: `${kind.type}Deleted`, data: { id, fields: fieldsOf(entry) } }];
}

/** The org change needed if an entry that agents can use was created or deleted. */
export function orgChangeBetween<Fields>(
  { usedThrough: field }: Catalogue<Fields>,
  before: CatalogueState<Fields>,
  after: CatalogueState<Fields>,
): ResourceChange | undefined {
  if (!field || after.entries.length === before.entries.length) return undefined;
  const exists = after.entries.length > before.entries.length;
  const [longer, shorter] = exists ? [after, before] : [before, after];
  const entry = longer.entries.find(({ id }) => !findEntry(shorter, id));
  return entry && { field, id: entry.id, exists };
}

function bytesOf(entries: object[]): number {
  for (const entry of entries) if (!SIZES.has(entry)) SIZES.set(entry, jsonBytes(entry));
  return entries.reduce((sum, entry) => sum + (SIZES.get(entry) ?? 0), 0);
}

export function fieldsOf<Fields extends object>(entry: Entry<Fields>): Fields {
  return omit(entry, ENTRY_INFO) as Fields;
}
