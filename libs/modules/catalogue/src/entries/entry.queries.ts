import { Handles } from '@muster/cqrs';
import { Refused, type Actor } from '@muster/domain';
import { EventReader, Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { mapPage, pageBy, type Page, type PageRequest } from '@muster/paging';
import { Injectable } from '@nestjs/common';
import { Query } from '@nestjs/cqrs';
import { findEntry, type Catalogue, type Entry } from './catalogue';

export class GetEntry<Fields extends object> extends Query<Entry<Fields>> {
  constructor(
    readonly caller: Caller,
    readonly kind: Catalogue<Fields>,
    readonly id: string,
  ) {
    super();
  }
}

export class ListEntries<Fields extends object> extends Query<Page<Entry<Fields>>> {
  constructor(
    readonly caller: Caller,
    readonly kind: Catalogue<Fields>,
    readonly page: PageRequest & { asOf?: string },
  ) {
    super();
  }
}

export interface EntryVersionInfo {
  version: number;
  author: Actor;
  time: string;
}

export class ListEntryVersions<Fields extends object> extends Query<Page<Fields & EntryVersionInfo>> {
  constructor(
    readonly caller: Caller,
    readonly kind: Catalogue<Fields>,
    readonly id: string,
    readonly page: PageRequest,
  ) {
    super();
  }
}

@Injectable()
export class EntryQueries {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
  ) {}

  /** A deleted entry keeps its versions, since labels may still pin them. */
  @Handles(ListEntryVersions)
  async listEntryVersions({
    caller: { workspaceId },
    kind,
    id,
    page,
  }: ListEntryVersions<object>): Promise<Page<EntryVersionInfo>> {
    const saves = await this.reader.page(
      kind,
      { workspaceId },
      page,
      ({ data }) => data.id === id && 'replaced' in data,
    );
    if (saves.items.length === 0 && page.cursor === undefined) throw Refused.notFound(kind.noun);
    return mapPage(saves, ({ data, revision, metadata }) => ({
      ...data.fields,
      version: revision + 1,
      author: metadata.actor,
      time: metadata.time,
    }));
  }

  @Handles(GetEntry)
  async getEntry({ caller: { workspaceId }, kind, id }: GetEntry<object>): Promise<Entry<object>> {
    const entry = await this.streams.lookUp(kind, { workspaceId }, (catalogue) => findEntry(catalogue, id));
    if (!entry) throw Refused.notFound(kind.noun);
    return entry;
  }

  @Handles(ListEntries)
  async listEntries({ caller: { workspaceId }, kind, page }: ListEntries<object>): Promise<Page<Entry<object>>> {
    const { entries } = await (page.asOf === undefined
      ? this.streams.cached(kind, { workspaceId })
      : this.reader.stateAsOf(kind, { workspaceId }, new Date(page.asOf)));
    return pageBy(entries, (entry) => kind.nameOf(entry, entry.id), page);
  }
}
