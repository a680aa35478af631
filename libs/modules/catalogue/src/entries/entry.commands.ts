import { OrgService } from '@muster/agents';
import { Handles } from '@muster/cqrs';
import { assertVersion } from '@muster/domain';
import { Idempotency, type IdempotentOutcome } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { Command } from '@nestjs/cqrs';
import { createdEntry, findEntry, type Catalogue, type CatalogueState, type Entry } from './catalogue';
import { deleteEntry, orgChangeBetween, saveEntry, type EntryChange } from './entry.decisions';
import type { CatalogueEvent } from './entry.events';

export class SaveEntry<Fields extends object> extends Command<Entry<Fields>> {
  constructor(
    readonly caller: Caller,
    readonly kind: Catalogue<Fields>,
    readonly id: string | undefined,
    readonly revise: EntryChange<Fields>['revise'],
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

/** Creating or deleting an entry that agents can use is recorded in the org, so that it cannot race with their edits. */
@Injectable()
export class EntryWriter {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly org: OrgService,
  ) {}

  @Handles(SaveEntry)
  async save<Fields extends object>({ caller, kind, id, revise }: SaveEntry<Fields>): Promise<Entry<Fields>> {
    const { state, events, repeated } = await this.write(caller, kind, id, (existing, chosenId) =>
      saveEntry(kind, existing, { id: chosenId, revise, allowSecrets: caller.allowSecrets }),
    );
    if (repeated && events[0]) return createdEntry(events[0]);
    return findEntry(state, id ?? events[0]?.data.id ?? null) as Entry<Fields>;
  }

  @Handles(DeleteEntry)
  async delete<Fields extends object>({ caller, kind, id }: DeleteEntry<Fields>): Promise<void> {
    await this.write(caller, kind, id, (existing) => deleteEntry(kind, existing, id));
  }

  private write<Fields>(
    caller: Caller,
    kind: Catalogue<Fields>,
    id: string | undefined,
    decide: (catalogue: CatalogueState<Fields>, id: string) => CatalogueEvent<Fields>[],
  ): Promise<IdempotentOutcome<CatalogueState<Fields>, CatalogueEvent<Fields>>> {
    const { workspaceId } = caller;
    return this.idempotency.executeOnce(
      kind,
      { workspaceId },
      caller,
      (catalogue, { requestId }) => {
        const events = decide(catalogue, id ?? requestId);
        assertVersion(kind.noun, findEntry(catalogue, id ?? null), caller.ifMatch);
        return events;
      },
      {
        beforeAppend: (before, after) => {
          const change = orgChangeBetween(kind, before, after);
          return change && this.org.recordIntent(workspaceId, change, caller);
        },
      },
    );
  }
}
