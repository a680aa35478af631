import { chunks } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Unavailable } from '@muster/domain';
import { EventCatalogue, EventReader, type Position } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { decodeCursor, encodeCursor, PAGE_SIZE, type Page, type PageRequest } from '@muster/paging';
import { definedConditions, findPage, MAX_PAGE_BYTES, Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import type { Filter } from 'mongodb';
import { AuditFilters } from './audit-filter.service';
import { AuditProjection, type AuditDoc, type EntryDetails } from './audit.projection';
import { auditEntryOf, type AuditEntry } from './entry';
import type { AuditFilter } from './filter';
import { findReports, latestFirst, type Place } from './report-block.queries';

/** So that a page which ends early, at its size, has read little that it does not show. */
const REPORTS_AT_ONCE = 100;

export class ListAudit extends QueryOf<{ caller: Caller; filter: AuditFilter & PageRequest }, Page<AuditEntry>>() {}

interface SizedEntry {
  entry: AuditEntry;
  bytes: number;
}

@Injectable()
export class AuditQueries {
  constructor(
    private readonly projections: Projections,
    private readonly filters: AuditFilters,
    private readonly reader: EventReader,
    private readonly catalogue: EventCatalogue,
  ) {}

  /** Merges two lists that are in the same order: the entries that have documents, and the run reports. */
  @Handles(ListAudit)
  async listAudit({ caller, filter: query }: ListAudit): Promise<Page<AuditEntry>> {
    const { cursor, limit = PAGE_SIZE.default, from, to } = query;
    const resolved = await this.filters.resolve(caller, query);
    const filter = { ...resolved, workspaceId: caller.workspaceId, from: from && inUtc(from), to: to && inUtc(to) };
    const after = cursor === undefined ? undefined : placeAt(cursor);
    const [docs, reports] = await this.projections.read(AuditProjection, caller, ({ entries, reportBlocks }) =>
      Promise.all([
        findPage(entries, { filter: conditionsOf(filter), sort: { time: -1, _id: -1 }, bytesOf }, query),
        findReports(reportBlocks, filter, after, limit + 1),
      ]),
    );

    const merged = [...docs.items, ...reports].sort(latestFirst);
    // A report that lies beyond the last document must wait for the documents between them.
    const known = docs.nextCursor === null ? merged.length : merged.findLastIndex((place) => 'json' in place) + 1;
    const items = await this.entriesAt(merged.slice(0, Math.min(limit, known)));
    const last = merged[items.length - 1];
    const hasMore = items.length < merged.length || docs.nextCursor !== null;
    return { items, nextCursor: hasMore && last ? encodeCursor([last.time, last._id]) : null };
  }

  /** Ends early once it has `MAX_PAGE_BYTES`. */
  private async entriesAt(places: (AuditDoc | Place)[]): Promise<AuditEntry[]> {
    const entries: AuditEntry[] = [];
    let bytes = 0;
    for (const some of chunks(places, REPORTS_AT_ONCE)) {
      const reports = await this.readReports(some.flatMap((place) => ('json' in place ? [] : place._id)).sort());
      for (const place of some) {
        const sized = 'json' in place ? entryIn(place) : (reports.get(place._id) as SizedEntry);
        entries.push(sized.entry);
        if ((bytes += sized.bytes) >= MAX_PAGE_BYTES) return entries;
      }
    }
    return entries;
  }

  private async readReports(positions: Position[]): Promise<Map<Position, SizedEntry>> {
    const reports = (await this.reader.atPositions(positions)).map((recorded, index) => {
      const event = recorded && this.catalogue.decode(recorded);
      const entry = event && auditEntryOf(this.catalogue, event);
      if (!entry)
        throw new Unavailable('unreadable_event', `The log no longer has the report at position ${positions[index]}.`);
      return [recorded.position, { entry: { ...entry, before: null, after: null }, bytes: recorded.bytes }] as const;
    });
    return new Map(reports);
  }
}

function conditionsOf(filter: AuditFilter & { workspaceId: string }): Filter<AuditDoc> {
  const { workspaceId, agentId, actor, type, excludeType, from, to, correlationId } = filter;
  return {
    ...definedConditions<AuditDoc>({
      workspaceId,
      agentId,
      type: (type ?? excludeType) && { ...(type && { $in: type }), $nin: excludeType ?? [] },
      time: (from ?? to) && { ...(from && { $gte: from }), ...(to && { $lt: to }) },
      correlationId,
    }),
    ...(actor && { 'actor.id': actor }),
  };
}

function entryIn({ _id, workspaceId, json, ...entry }: AuditDoc): SizedEntry {
  return { entry: { ...entry, ...(JSON.parse(json) as EntryDetails) }, bytes: json.length };
}

function bytesOf({ json }: AuditDoc): number {
  return json.length;
}

function placeAt(cursor: string): Place {
  const [time, _id] = decodeCursor(cursor, 2);
  return { time: String(time), _id: String(_id) };
}

function inUtc(time: string): string {
  return new Date(time).toISOString();
}
