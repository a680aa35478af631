import { line, PageQuery, Text, TextList, Time } from '@muster/http';
import { Call, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/kernel';
import { Controller, Get, Query } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { AuditEntry } from '../domain/entry';
import { ListAudit, type AuditFilter } from '../read-models/audit-queries';

const optional = { optional: true };

class AuditQuery extends PageQuery implements AuditFilter {
  @Text(line(200), { ...optional, description: 'An id, or `@name`.' }) agentId?: string;
  @Text(line(1024), { ...optional, description: "The actor's id." }) actor?: string;
  @TextList(line(64), 50, { ...optional, description: 'Event types, separated by commas.' }) type?: string[];
  @Time({ ...optional, description: 'Included.' }) from?: string;
  @Time({ ...optional, description: 'Not included.' }) to?: string;
  @Text(line(128), optional) correlationId?: string;
}

@ApiTags('Audit')
@Controller('v1/admin/audit')
export class AuditController {
  constructor(private readonly queries: QueryBus) {}

  @Get()
  @Route('List what happened in the workspace, newest first', { access: 'audit:read' })
  listAudit(@Call() caller: Caller, @Query() filter: AuditQuery): Promise<Page<AuditEntry>> {
    return this.queries.execute(new ListAudit(caller, filter));
  }
}
