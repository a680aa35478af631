import type { Readable } from 'node:stream';
import { BusController } from '@muster/cqrs';
import { PickOf, Reply, singleLine, Text } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { AuditQuery } from '../entries/audit.controller';
import { PackEvidence } from './evidence.commands';

const ZIP = 'application/zip';

class EvidenceQuery extends PickOf(AuditQuery, ['from', 'to']) {
  @Text(singleLine(200), { description: 'An id, or `@name`.' }) agentId!: string;
}

@ApiTags('Audit')
@Controller('v1/admin')
export class EvidenceController extends BusController {
  @Get('audit/evidence')
  @Route('Seal the history, and export a report on one agent with its events and their proofs', {
    access: 'audit:seal',
    produces: ZIP,
  })
  async exportEvidence(
    @CurrentCaller() caller: Caller,
    @Query() { agentId: ref, from, to }: EvidenceQuery,
    @Reply() reply: FastifyReply,
  ): Promise<Readable> {
    const pack = await this.commands.execute(new PackEvidence({ caller, ref, from, to }));
    void reply.type(ZIP).header('content-disposition', 'attachment; filename="evidence.zip"');
    return pack;
  }
}
