import { Readable } from 'node:stream';
import { BusController } from '@muster/cqrs';
import { OneOf, optional, PickOf, Reply } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { AuditQuery } from '../entries/audit.controller';
import { ExportHistory } from './export.commands';
import { EXPORT_FORMATS, type ExportFormat } from './export.events';

const MEDIA_TYPES = { ndjson: 'application/x-ndjson', csv: 'text/csv' };

class ExportQuery extends PickOf(AuditQuery, [
  'agentId',
  'actor',
  'type',
  'excludeType',
  'from',
  'to',
  'correlationId',
]) {
  @OneOf(EXPORT_FORMATS, { ...optional, description: '`ndjson` when left out.' }) format?: ExportFormat;
}

@ApiTags('Audit')
@Controller('v1/admin')
export class AuditExportController extends BusController {
  @Get('audit/export')
  @Route('Export the history, oldest first: as NDJSON to verify and replay, or as CSV to read', {
    access: 'audit:read',
    produces: MEDIA_TYPES.ndjson,
  })
  async exportAudit(
    @CurrentCaller() caller: Caller,
    @Query() { format = 'ndjson', ...filter }: ExportQuery,
    @Reply() reply: FastifyReply,
  ): Promise<Readable> {
    // A HEAD request exports nothing, so there is nothing to record.
    const body =
      reply.request.method === 'HEAD'
        ? Readable.from([])
        : await this.commands.execute(new ExportHistory({ caller, format, filter }));
    const name = Object.values(filter).some(Boolean) ? 'filtered-history' : 'history';
    void reply
      .type(`${MEDIA_TYPES[format]}; charset=utf-8`)
      .header('content-disposition', `attachment; filename="${caller.workspaceId}-${name}.${format}"`);
    return body;
  }
}
