import { Refused, type Envelope, type FieldError } from '@muster/domain';
import {
  eventHash,
  EventReader,
  isEnvelope,
  isErasable,
  owningWorkspaceOf,
  withFieldsMasked,
  type Mask,
  type MaskedField,
  type Position,
  type RecordedEvent,
} from '@muster/event-store';
import { pick } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { historyOf } from '../history/history.projection';
import { TextSearch } from './redaction.decisions';

/** Every process keeps all masks in memory. */
const MAX_MASKED_EVENTS = 200_000;

const MAX_PLACES_NAMED = 20;

export interface FoundMasks {
  masks: Mask[];
  /** The last event that was searched. */
  position: Position | undefined;
}

/** Searches the whole log, since a workspace's text is also in streams that its history leaves out. */
@Injectable()
export class MaskFinder {
  constructor(private readonly reader: EventReader) {}

  async find(workspaceId: string, search: TextSearch, after?: Position): Promise<FoundMasks> {
    const [masks, identifiers] = [[] as Mask[], [] as FieldError[]];
    const [members, elsewhere] = [new Set<string>(), [] as { actorId: string; mask: Mask }[]];
    let position = after;
    for await (const event of this.reader.all(after)) {
      if (!isErasable(event.stream)) position = event.position;
      const [{ type, stream, revision, metadata }, owner] = [event, owningWorkspaceOf(event)];
      if (!isEnvelope(metadata) || (owner !== undefined && owner !== workspaceId)) continue;

      // Outside the history, nothing but the actor's name is text.
      const isHistory = historyOf(event) === workspaceId;
      const found = search.in(
        isHistory ? event : { type, data: null, metadata: { actor: pick(metadata.actor, ['name']) } },
      );
      for (const path of found.identifiers.slice(0, MAX_PLACES_NAMED - identifiers.length))
        identifiers.push({ path, message: `of ${type} at revision ${revision} of ${search.mask(stream)}` });
      if (owner !== undefined) members.add(metadata.actor.id);
      if (found.fields.length === 0) continue;
      const mask = maskOf({ ...event, metadata }, found.fields);
      if (owner === undefined) elsewhere.push({ actorId: metadata.actor.id, mask });
      else if (masks.push(mask) > MAX_MASKED_EVENTS)
        throw new Refused(
          'too_large',
          'too_many_events',
          `One redaction can mask at most ${MAX_MASKED_EVENTS} events.`,
        );
    }
    if (identifiers[0]) {
      const place = `${identifiers[0].path} ${identifiers[0].message}`;
      throw Refused.conflict(
        'not_redactable',
        `The text is in an identifier, which cannot be redacted: ${place}.`,
        identifiers,
      );
    }
    return {
      masks: [...masks, ...elsewhere.flatMap(({ actorId, mask }) => (members.has(actorId) ? mask : []))],
      position,
    };
  }
}

function maskOf(event: RecordedEvent & { metadata: Envelope }, fields: MaskedField[]): Mask {
  const { id: eventId, stream, revision, metadata } = event;
  const [unmaskedHash, maskedHash] = [eventHash(event), eventHash(withFieldsMasked(event, fields))];
  return { eventId, stream, revision, hash: metadata.hash, unmaskedHash, maskedHash, fields };
}
