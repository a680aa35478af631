import { workspaceIdOf, type AnyStreamDefinition, type DomainEvent } from '@muster/domain';
import { EventCatalogue, type LoggedEvent } from '@muster/event-store';
import { keysOf, mapValues, pick, type Json } from '@muster/json';
import type { Batch, Indexes, Projection } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { applyChange, subjectsOf, trackChanges, type AuditChange } from './change';
import { auditEntryOf, type AuditEntry, type BeforeAndAfter } from './entry';
import { REPORT_TYPE, reportBlocksOf, type ReportBlockDoc } from './report-block.projection';

export type EntryDetails = Pick<AuditEntry, 'data' | 'before' | 'after'>;

export interface AuditDoc extends Omit<AuditEntry, keyof EntryDetails> {
  /** The event's position. */
  _id: string;
  workspaceId: string;
  /** Stored as JSON text, so that users' keys never become MongoDB field names. */
  json: string;
}

interface Docs {
  entries: AuditDoc;
  reportBlocks: ReportBlockDoc;
  /** The current fields of each audited thing, each as JSON text. They become the next change's `before`. */
  subjects: { _id: string; [field: string]: string };
}

@Injectable()
export class AuditProjection implements Projection<DomainEvent, Docs> {
  readonly name = 'audit';
  readonly version = 6;
  readonly partitionBy = 'agent';
  readonly coversAllStreams = true;
  readonly streams: readonly AnyStreamDefinition[];
  readonly indexes: Indexes<Docs> = {
    entries: [
      { workspaceId: 1, time: -1, _id: -1 },
      { workspaceId: 1, agentId: 1, time: -1, _id: -1 },
      { workspaceId: 1, type: 1, time: -1, _id: -1 },
      { workspaceId: 1, 'actor.id': 1, time: -1, _id: -1 },
      { correlationId: 1 },
    ],
    reportBlocks: [
      { workspaceId: 1, newest: -1 },
      { workspaceId: 1, agentIds: 1, newest: -1 },
      { workspaceId: 1, actorIds: 1, newest: -1 },
      { correlationIds: 1 },
    ],
    subjects: [],
  };

  constructor(private readonly catalogue: EventCatalogue) {
    this.streams = catalogue.streams.filter(({ events }) => Object.values(events).some(({ audit }) => audit));
  }

  async project(all: LoggedEvent<DomainEvent>[], { entries, reportBlocks, subjects }: Batch<Docs>): Promise<void> {
    for (const block of reportBlocksOf(all.filter(({ type }) => type === REPORT_TYPE))) reportBlocks.set(block);
    const events = all.filter(({ type }) => type !== REPORT_TYPE);
    await subjects.load(events.flatMap((event) => subjectsOf(this.catalogue, event)));
    for (const event of events) {
      const entry = auditEntryOf(this.catalogue, event);
      if (!entry) continue;
      const { data, ...rest } = entry;
      entries.set({
        _id: event.position,
        workspaceId: workspaceIdOf(event),
        ...rest,
        json: JSON.stringify({
          data,
          ...trackChanges(this.catalogue, event, (change) => track(change, subjects)),
        } satisfies EntryDetails),
      });
    }
  }
}

function track(change: AuditChange, subjects: Batch<Docs>['subjects']): BeforeAndAfter {
  const doc = subjects.get(change.subject);
  // Parse only the fields that the change touches, since the others can be large.
  const touched = doc && keysOf(doc).filter((field) => field !== '_id' && field in (change.sets ?? doc));
  const existing = touched ? mapValues(pick(doc, touched), (json) => JSON.parse(json) as Json) : null;
  const { fields, before, after } = applyChange(existing, change);
  if (fields) subjects.set({ ...doc, ...mapValues(fields, (value) => JSON.stringify(value)), _id: change.subject });
  else subjects.delete(change.subject);
  return { before, after };
}
