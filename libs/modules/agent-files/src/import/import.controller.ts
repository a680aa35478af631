import { PassThrough, type Readable } from 'node:stream';
import { BulkBody, problemFor, Reply } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Logger } from '@muster/logging';
import { Controller, Post, Req } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { FileWorker } from '../format/file-worker.service';
import type { ImportReport } from './import-report';
import { ImportFiles, type ImportProgress } from './import.commands';
import { ImportFields } from './import.dto';

const NDJSON = 'application/x-ndjson';
const PROGRESS_EVERY_MS = 200;

@ApiTags('Agent files')
@Controller('v1/admin/agents')
export class AgentFilesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly worker: FileWorker,
    private readonly logger: Logger,
  ) {}

  @Post('import')
  @BulkBody()
  @ApiBody({ type: ImportFields })
  @Route('Import agents and skills from files, up to 16 MiB', { access: 'agents:write', annotated: true })
  async importAgents(@CurrentCaller() caller: Caller, @Req() { body }: FastifyRequest): Promise<ImportReport> {
    const request = await this.worker.parseRequest(body as Buffer | undefined);
    return this.commands.execute(new ImportFiles({ caller, request }));
  }

  @Post('import/progress')
  @BulkBody()
  @ApiBody({ type: ImportFields })
  @Route('Import, and answer with lines of JSON: `{progress}` while it runs, and then `{report}` or `{problem}`', {
    access: 'agents:write',
    annotated: true,
    produces: NDJSON,
  })
  async importAgentsWithProgress(
    @CurrentCaller() caller: Caller,
    @Req() { body }: FastifyRequest,
    @Reply() reply: FastifyReply,
  ): Promise<Readable> {
    const request = await this.worker.parseRequest(body as Buffer | undefined);
    const lines = new PassThrough();
    let sentAt = -Infinity;
    const onProgress = (progress: ImportProgress): void => {
      if (performance.now() - sentAt < PROGRESS_EVERY_MS) return;
      sentAt = performance.now();
      lines.write(`${JSON.stringify({ progress })}\n`);
    };
    void this.commands
      .execute(new ImportFiles({ caller, request, onProgress }))
      .then(
        (report) => ({ report }),
        (error: unknown) => {
          this.logger.error({ err: error, correlationId: caller.correlationId }, 'an import failed');
          return { problem: problemFor(error) };
        },
      )
      .then((last) => lines.end(`${JSON.stringify(last)}\n`));
    void reply.type(NDJSON);
    return lines;
  }
}
