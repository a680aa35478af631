import { Readable } from 'node:stream';
import { yieldIfBusy } from '@muster/async';
import { CommandOf, Handles } from '@muster/cqrs';
import { categoryOf, Unavailable } from '@muster/domain';
import {
  EventCatalogue,
  isEnvelope,
  Redactions,
  REDACTIONS_CATEGORY,
  Streams,
  type RecordedEvent,
} from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { AuditFilters } from '../entries/audit-filter.service';
import { agentIdOf } from '../entries/entry';
import { matchesFilter, type AuditFilter } from '../entries/filter';
import { WorkspaceHistory } from '../history/workspace-history.service';
import { ndjsonLine } from '../verification/export-format';
import { CSV_HEADER, CsvRows } from './csv-rows';
import { exportStream, isFullExportEvent, type ExportFormat } from './export.events';

const CHUNK_CHARACTERS = 32 * 1024;

export class ExportHistory extends CommandOf<
  { caller: Caller; format: ExportFormat; filter: AuditFilter },
  Readable
>() {}

@Injectable()
export class ExportCommands {
  constructor(
    private readonly streams: Streams,
    private readonly history: WorkspaceHistory,
    private readonly redactions: Redactions,
    private readonly filters: AuditFilters,
    private readonly catalogue: EventCatalogue,
  ) {}

  /** Appends `AuditExported` first, and exports the history up to that event. */
  @Handles(ExportHistory)
  async exportHistory({ caller, format, filter: query }: ExportHistory): Promise<Readable> {
    const { workspaceId } = caller;
    const filter = await this.filters.resolve(caller, query, { includeInternalEvents: format !== 'csv' });
    const { events } = await this.streams.record(exportStream, { workspaceId }, caller, {
      type: 'AuditExported',
      data: { format, filter },
    });
    return Readable.from(this.chunks(workspaceId, format, filter, events[0]?.id), { objectMode: false });
  }

  private async *chunks(
    workspaceId: string,
    format: ExportFormat,
    filter: AuditFilter,
    ownEventId: string | undefined,
  ): AsyncGenerator<string> {
    const csv = format === 'csv' ? new CsvRows(this.catalogue) : undefined;
    let chunk = csv ? CSV_HEADER : '';
    let sequence = 0;
    let endsLikeFullExport = false;
    const redactedUpTo = this.redactions.latest(workspaceId);
    for await (const event of this.history.events(workspaceId)) {
      // The rest would be masked by a redaction that the export does not hold, and so could not be verified.
      if (this.redactions.latest(workspaceId) !== redactedUpTo)
        throw new Unavailable('redacted_meanwhile', 'A text was redacted during the export.');
      await yieldIfBusy();
      const isRedaction = !csv && categoryOf(event.stream) === REDACTIONS_CATEGORY;
      // If a filtered export ended on an earlier full export's `AuditExported`, it would verify as complete.
      const mustAddOwnEvent = endsLikeFullExport && event.id === ownEventId;
      if (mustAddOwnEvent || isRedaction || this.isWanted(event, filter)) {
        chunk += csv ? csv.rowOf(event) : ndjsonLine(event, ++sequence);
        endsLikeFullExport = !csv && isFullExportEvent(event);
      } else csv?.trackWithoutRow(event);
      if (event.id === ownEventId) break;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }

  private isWanted(event: RecordedEvent, filter: AuditFilter): boolean {
    const { metadata } = event;
    // An event that has lost its envelope is evidence, so no filter hides it.
    if (!isEnvelope(metadata)) return true;
    const agentId = agentIdOf(this.catalogue, { ...event, metadata });
    return matchesFilter(event.type, { ...metadata, agentId }, filter);
  }
}
