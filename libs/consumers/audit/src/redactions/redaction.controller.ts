import { BusController } from '@muster/cqrs';
import { Flag, optional, PageQuery, Reply, singleLine, Text } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ListRedactions, RedactText, type RedactionResult } from './redaction.commands';
import type { Redaction } from './redaction.events';

class RedactionFields {
  @Text(
    { expected: 'text of 3 to 10000 characters, not blank', min: 3, max: 10_000, pattern: /\S/u },
    { description: 'Matched exactly. It is not stored.' },
  )
  text!: string;
  @Text(singleLine(1_000), { masked: true, description: 'It is signed, and can never be redacted itself.' })
  reason!: string;
  @Flag({ ...optional, description: 'Lists the places, and changes nothing.' }) dryRun?: boolean;
}

@ApiTags('Audit')
@Controller('v1/admin/audit/redactions')
export class RedactionsController extends BusController {
  @Post()
  @Route("Mask a text in all of the workspace's history. It cannot be undone", {
    access: 'settings:write',
    alsoCreates: true,
    repeatable: true,
  })
  async redactText(
    @CurrentCaller() caller: Caller,
    @Body() { text, reason, dryRun = false }: RedactionFields,
    @Reply() reply: FastifyReply,
  ): Promise<RedactionResult> {
    const result = await this.commands.execute(new RedactText({ caller, text, reason, dryRun }));
    if (result.id !== null) void reply.status(201);
    return result;
  }

  @Get()
  @Route('List the redactions, oldest first', { access: 'audit:read' })
  listRedactions(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<Redaction>> {
    return this.queries.execute(new ListRedactions({ caller, page }));
  }
}
