import { decodeAmong, type RecordedEvent } from '@muster/event-log';
import type { AnyStreamKind, DomainEvent, JsonObject, Stored } from '@muster/kernel';
import { stringify } from 'csv-stringify/sync';
import { applyChange, changeOf } from '../domain/change';
import { entryOf, type AuditEntry, type BeforeAndAfter } from '../domain/entry';

const CSV_COLUMNS: Record<string, (entry: AuditEntry) => string | null> = {
  id: ({ id }) => id,
  time: ({ time }) => time,
  type: ({ type }) => type,
  actorKind: ({ actor }) => actor.kind,
  actorId: ({ actor }) => actor.id,
  actorName: ({ actor }) => actor.name,
  agentId: ({ agentId }) => agentId,
  summary: ({ summary }) => summary,
  correlationId: ({ correlationId }) => correlationId,
  causationId: ({ causationId }) => causationId,
  data: ({ data }) => JSON.stringify(data),
  before: ({ before }) => before && JSON.stringify(before),
  after: ({ after }) => after && JSON.stringify(after),
};

export const CSV_HEADER = `${Object.keys(CSV_COLUMNS).join(',')}\r\n`;

/** Must be shown every event, in order, since each change is the next one's `before`. */
export class CsvRows {
  /** The fields of each thing as they stand. */
  private readonly subjects = new Map<string, JsonObject>();

  constructor(private readonly kinds: readonly AnyStreamKind[]) {}

  /** Empty for Muster's own bookkeeping. */
  rowOf(recorded: RecordedEvent): string {
    const event = decodeAmong(this.kinds, recorded);
    const entry = event && entryOf(this.kinds, event);
    return entry ? csvLine({ ...entry, ...this.track(event) }) : '';
  }

  passOver(recorded: RecordedEvent): void {
    const event = decodeAmong(this.kinds, recorded);
    if (event) this.track(event);
  }

  private track(event: Stored<DomainEvent>): BeforeAndAfter {
    const change = changeOf(event);
    if (!change) return { before: null, after: null };
    const { fields, ...changed } = applyChange(this.subjects.get(change.subject) ?? null, change);
    if (fields) this.subjects.set(change.subject, fields);
    else this.subjects.delete(change.subject);
    return changed;
  }
}

function csvLine(entry: AuditEntry): string {
  // Some spreadsheets trim a cell before they look for a formula, which the library does not allow for.
  const cells = Object.values(CSV_COLUMNS).map((cellOf) => cellOf(entry)?.replace(/^\s/, "'$&"));
  return stringify([cells], { escape_formulas: true, quoted: true, record_delimiter: 'windows' });
}
