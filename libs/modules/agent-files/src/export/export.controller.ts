import { skillSlug, TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { Reply, setETag, Text } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ExportAgent, ExportSkill, GetFile, type FileBytes } from './export.queries';

const MARKDOWN = 'text/markdown; charset=utf-8';

class FilePath {
  @Text({ expected: 'a SHA-256 in lower-case hex', max: 64, pattern: /^[0-9a-f]{64}$/ }) sha256!: string;
}

@ApiTags('Agent files')
@Controller('v1')
export class AgentExportController extends BusController {
  @Get('admin/agents/:id/agents-md')
  @Route('Export an agent as AGENTS.md', { access: 'agents:read', produces: 'text/markdown' })
  async exportAgent(@TargetAgent() target: AgentTarget, @Reply() reply: FastifyReply): Promise<string> {
    const { version, text } = await this.queries.execute(new ExportAgent(target));
    setETag(reply.type(MARKDOWN), { version });
    return text;
  }

  @Get('admin/skills/:slug/skill-md')
  @Route('Export a library skill as SKILL.md', { access: 'agents:read', produces: 'text/markdown' })
  async exportSkill(
    @CurrentCaller() caller: Caller,
    @Param('slug') slug: string,
    @Reply() reply: FastifyReply,
  ): Promise<string> {
    const text = await this.queries.execute(new ExportSkill({ caller, slug: skillSlug(slug) }));
    void reply.type(MARKDOWN);
    return text;
  }

  @Get('files/:sha256')
  @Route("Read a file of a skill's or an agent's folder", { access: 'prompts:read' })
  getFile(@CurrentCaller() caller: Caller, @Param() { sha256 }: FilePath): Promise<FileBytes> {
    return this.queries.execute(new GetFile({ caller, sha256 }));
  }
}
