import type { Resource } from '@muster/agents';
import type { EventDefinition, SnapshotFormat, StoredEvent, StreamDefinition } from '@muster/domain';
import type { CatalogueEvent, EntryNaming } from './entry.events';

export interface EntryInfo {
  id: string;
  /** Rises with each change. An id that is deleted and used again goes on from a higher one. */
  version: number;
  createdAt: string;
  updatedAt: string;
}

export const ENTRY_INFO = ['id', 'version', 'createdAt', 'updatedAt'] as const;

export type Entry<Fields> = Fields & EntryInfo;

export interface CatalogueState<Fields> {
  entries: Entry<Fields>[];
  version: number;
}

interface CatalogueOptions<Fields, Type extends string = string> extends EntryNaming<Fields> {
  category: string;
  /** The first part of its two events' types. */
  type: Type;
  events: Record<`${Type}Saved` | `${Type}Deleted`, EventDefinition<never>>;
  snapshot: SnapshotFormat<CatalogueState<Fields>>;
  /** The field by which agents refer to an entry. If it is set, an entry that is in use cannot be deleted. */
  usedThrough?: Resource['field'];
  /** Refuses text that looks like a live credential. */
  isScanned?: boolean;
}

/** A short list that a workspace keeps in one stream, such as its skills or its models. */
export type Catalogue<Fields> = Omit<CatalogueOptions<Fields>, 'events'> &
  StreamDefinition<CatalogueState<Fields>, CatalogueEvent<Fields>>;

export function defineCatalogue<Fields, Type extends string>(
  options: CatalogueOptions<Fields, Type>,
): Catalogue<Fields> {
  return { ...options, initial: { entries: [], version: 0 }, evolve };
}

function evolve<Fields>(
  catalogue: CatalogueState<Fields>,
  { data, metadata }: StoredEvent<CatalogueEvent<Fields>>,
): CatalogueState<Fields> {
  const { id, fields } = data;
  const version = catalogue.version + 1;
  const others = catalogue.entries.filter((entry) => entry.id !== id);
  if (!('replaced' in data)) return { entries: others, version };
  const createdAt = findEntry(catalogue, id)?.createdAt ?? metadata.time;
  return { entries: [...others, { id, ...fields, version, createdAt, updatedAt: metadata.time }], version };
}

export function findEntry<Fields>({ entries }: CatalogueState<Fields>, id: string | null): Entry<Fields> | undefined {
  return entries.find((entry) => entry.id === id);
}

export function createdEntry<Fields>({ data, revision, metadata }: StoredEvent<CatalogueEvent<Fields>>): Entry<Fields> {
  const { time } = metadata;
  return { id: data.id, ...data.fields, version: revision + 1, createdAt: time, updatedAt: time };
}
