import { Reply } from '@muster/agents';
import { BulkBody, Flag, MAX_BULK_BYTES, NestedList, Text } from '@muster/http';
import { Call, Route, type Caller } from '@muster/identity';
import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ImportFiles, type ImportReport, type SentFile } from '../commands/import-files';
import { ExportAgent } from '../read-models/export-agent';

const MAX_FILES = 5_000;

class FileFields implements SentFile {
  @Text(
    {
      says: 'a path of at most 1000 characters',
      min: 1,
      max: 1_000,
      pattern: /^[^\p{Cc}\p{Cs}]*[^\p{Cc}\p{Cs}/\\.]$/u,
    },
    { description: 'By this, a later import finds the same agent.' },
  )
  path!: string;
  @Text({ says: 'text', max: MAX_BULK_BYTES }) content!: string;
}

class ImportFields {
  @NestedList(FileFields, MAX_FILES) files!: FileFields[];
  @Flag({ optional: true, description: 'Reports what would happen, and changes nothing.' }) dryRun?: boolean;
}

@ApiTags('Agent files')
@Controller('v1/admin/agents')
export class AgentFilesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Post('import')
  @BulkBody()
  @Route('Import agent files and SKILL.md files, up to 16 MiB', { access: 'agents:write', annotated: true })
  importAgents(
    @Call() caller: Caller,
    @Body() { files, dryRun = false }: ImportFields,
  ): Promise<ImportReport> {
    return this.commands.execute(new ImportFiles(caller, files, dryRun));
  }

  @Get(':id/agents-md')
  @Route('Export an agent as AGENTS.md', { access: 'agents:read', produces: 'text/markdown' })
  async exportAgent(
    @Call() caller: Caller,
    @Param('id') ref: string,
    @Reply() reply: FastifyReply,
  ): Promise<string> {
    const file = await this.queries.execute(new ExportAgent(caller, ref));
    void reply.type('text/markdown; charset=utf-8');
    return file;
  }
}
