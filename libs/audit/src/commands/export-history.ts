import { Readable } from 'node:stream';
import { AgentFinder } from '@muster/agents';
import { decodeAmong, isEnvelope, Streams, type RecordedEvent } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { AuditedStreams, entryOf } from '../domain/entry';
import { closesWholeExport, exportStream, type ExportFormat } from '../domain/exports';
import { passes, type AuditFilter } from '../domain/filter';
import { CSV_HEADER, csvLine, ndjsonLine } from '../proof/export-format';
import { withAgentId } from '../read-models/agent-filter';
import { WorkspaceHistory } from '../read-models/workspace-history';

/** A write for each line would cost more than the line. */
const CHUNK_CHARACTERS = 32 * 1024;

export class ExportHistory extends Command<Readable> {
  constructor(
    readonly caller: Caller,
    readonly format: ExportFormat,
    readonly filter: AuditFilter,
  ) {
    super();
  }
}

@CommandHandler(ExportHistory)
export class ExportHistoryHandler implements ICommandHandler<ExportHistory> {
  constructor(
    private readonly streams: Streams,
    private readonly history: WorkspaceHistory,
    private readonly finder: AgentFinder,
    private readonly audited: AuditedStreams,
  ) {}

  /** An export is on record before its first byte, and ends with that record. */
  async execute({ caller, format, filter: asked }: ExportHistory): Promise<Readable> {
    const { workspaceId } = caller;
    const filter = await withAgentId(this.finder, caller, asked);
    const { events } = await this.streams.execute(exportStream, { workspaceId }, caller, () => [
      { type: 'AuditExported', data: { format, filter } },
    ]);
    return Readable.from(this.chunks(workspaceId, format, filter, events[0]?.id), { objectMode: false });
  }

  private async *chunks(
    workspaceId: string,
    format: ExportFormat,
    filter: AuditFilter,
    lastId: string | undefined,
  ): AsyncGenerator<string> {
    let chunk = format === 'csv' ? CSV_HEADER : '';
    let sequence = 0;
    let looksWhole = false;
    for await (const event of this.history.of(workspaceId)) {
      const { type, metadata } = event;
      // A filtered export that happens to end on the record of a whole one must not pass for that.
      const mustClose = looksWhole && event.id === lastId;
      // An event that has lost its envelope is evidence, so no filter hides it.
      if (mustClose || !isEnvelope(metadata) || passes(type, metadata, filter)) {
        chunk += format === 'csv' ? this.row(event) : ndjsonLine(event, ++sequence);
        looksWhole = format === 'ndjson' && closesWholeExport(event);
      }
      if (event.id === lastId) break;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }

  private row(recorded: RecordedEvent): string {
    const event = decodeAmong(this.audited.kinds, recorded);
    const entry = event && entryOf(this.audited.kinds, event);
    return entry ? csvLine(entry) : '';
  }
}
