import { OrgKeeper } from '@muster/agents';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Ids } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import {
  deleteEntry,
  entryIn,
  saveEntry,
  type Catalogue,
  type CatalogueEvent,
  type Entry,
  type Listing,
  type Saving,
} from '../domain/catalogue';

export class SaveEntry<Fields extends object> extends Command<Entry<Fields>> {
  /** Without an id, a new one is made. */
  constructor(
    readonly caller: Caller,
    readonly kind: Catalogue<Fields>,
    readonly id: string | undefined,
    readonly revise: Saving<Fields>['revise'],
  ) {
    super();
  }
}

export class DeleteEntry<Fields extends object> extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly kind: Catalogue<Fields>,
    readonly id: string,
  ) {
    super();
  }
}

/** An entry that agents can use comes and goes through the org, which puts that in order with their edits. */
@Injectable()
export class EntryWriter {
  constructor(
    private readonly streams: Streams,
    private readonly org: OrgKeeper,
    private readonly ids: Ids,
  ) {}

  async save<Fields extends object>({
    caller,
    kind,
    id = this.ids.next(),
    revise,
  }: SaveEntry<Fields>): Promise<Entry<Fields>> {
    const listing = await this.write(caller, kind, id, (held) => saveEntry(kind, held, { id, revise }));
    return entryIn(listing, id) as Entry<Fields>;
  }

  async delete<Fields extends object>({ caller, kind, id }: DeleteEntry<Fields>): Promise<void> {
    await this.write(caller, kind, id, (held) => deleteEntry(kind, held, id));
  }

  private async write<Fields>(
    caller: Caller,
    kind: Catalogue<Fields>,
    id: string,
    decide: (listing: Listing<Fields>) => CatalogueEvent<Fields>[],
  ): Promise<Listing<Fields>> {
    const { workspaceId } = caller;
    const field = kind.usedThrough;
    const { state } = await this.streams.execute(kind, { workspaceId }, caller, decide, {
      escort: (before, after) => {
        const growth = after.entries.length - before.entries.length;
        return field && growth !== 0
          ? this.org.escort(workspaceId, { field, id, exists: growth > 0 }, caller)
          : undefined;
      },
    });
    return state;
  }
}

@CommandHandler(SaveEntry)
export class SaveEntryHandler implements ICommandHandler<SaveEntry<object>> {
  constructor(private readonly writer: EntryWriter) {}

  execute(command: SaveEntry<object>): Promise<Entry<object>> {
    return this.writer.save(command);
  }
}

@CommandHandler(DeleteEntry)
export class DeleteEntryHandler implements ICommandHandler<DeleteEntry<object>> {
  constructor(private readonly writer: EntryWriter) {}

  execute(command: DeleteEntry<object>): Promise<void> {
    return this.writer.delete(command);
  }
}
