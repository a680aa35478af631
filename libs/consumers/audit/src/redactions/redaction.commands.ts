import { CommandOf, Handles, QueryOf } from '@muster/cqrs';
import { EventReader, Idempotency, Streams, type Mask } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { pageBy, type Page, type PageRequest } from '@muster/paging';
import { Injectable } from '@nestjs/common';
import { MaskFinder } from './mask-finder.service';
import { TextSearch } from './redaction.decisions';
import { redactionStream, type Redaction } from './redaction.events';
import { Redactor } from './redactor.service';

const MAX_PLACES = 100;

export interface RedactionResult {
  /** Null for a dry run, and if the text is nowhere. */
  id: string | null;
  /** How many events hold the text. */
  events: number;
  /** The first 100 of them. */
  places: { eventId: string; stream: string; revision: number; fields: string[] }[];
}

export class RedactText extends CommandOf<
  { caller: Caller; text: string; reason: string; dryRun: boolean },
  RedactionResult
>() {}

export class ListRedactions extends QueryOf<{ caller: Caller; page: PageRequest }, Page<Redaction>>() {}

@Injectable()
export class RedactionCommands {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly idempotency: Idempotency,
    private readonly finder: MaskFinder,
    private readonly redactor: Redactor,
  ) {}

  /** A retry searches again, and so finishes a redaction that was cut short. */
  @Handles(RedactText)
  async redactText({ caller, text, reason, dryRun }: RedactText): Promise<RedactionResult> {
    const [{ workspaceId }, search] = [caller, new TextSearch(text)];
    if (dryRun) return resultOf(null, (await this.finder.find(workspaceId, search)).masks);

    const attempt = await this.idempotency.begin(caller);
    await this.redactor.redact(caller, attempt, search, reason);
    const masks: Mask[] = [];
    for await (const { data } of this.reader.stream(redactionStream, { workspaceId }))
      if (data.id === attempt.id) masks.push(...data.masks);
    return resultOf(masks.length > 0 ? attempt.id : null, masks);
  }

  @Handles(ListRedactions)
  async listRedactions({ caller: { workspaceId }, page }: ListRedactions): Promise<Page<Redaction>> {
    return pageBy(await this.streams.latest(redactionStream, { workspaceId }), ({ time, id }) => `${time} ${id}`, page);
  }
}

function resultOf(id: string | null, masks: Mask[]): RedactionResult {
  const places = masks.slice(0, MAX_PLACES).map(({ eventId, stream, revision, fields }) => ({
    eventId,
    stream,
    revision,
    fields: fields.map(({ path }) => path.join('.')),
  }));
  return { id, events: masks.length, places };
}
