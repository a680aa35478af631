import { Ignores, Text, TextList } from '@muster/http';
import { Call, Route, type Caller } from '@muster/identity';
import { keysOf, wholePage, type Page } from '@muster/kernel';
import { Body, Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { EditAgent } from '../commands/edit-commands';
import { LIMITS } from '../domain/definition';
import { addingSkill, removingSkill, replacing } from '../domain/revisions';
import { GetAgent } from '../read-models/agent-queries';
import { SKILL_SLUG } from './agent.shape';
import { readSkill, SkillSource } from './skill.shape';
import { Reply, tagged } from './versioned-reply';

@Ignores('nextCursor')
class SkillList {
  @TextList(SKILL_SLUG, LIMITS.skills) items!: string[];
}

class SkillPath {
  @Text(SKILL_SLUG) slug!: string;
}

@ApiTags('Profile')
@Controller('v1/admin/agents/:id/skills')
export class AgentSkillsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Get()
  @Route("List the slugs of all an agent's skills", { access: 'agents:read' })
  async listAgentSkills(
    @Call() caller: Caller,
    @Param('id') ref: string,
    @Reply() reply: FastifyReply,
  ): Promise<Page<string>> {
    return wholePage(tagged(reply, await this.queries.execute(new GetAgent(caller, ref))).skills);
  }

  @Put()
  @Route('Replace the set of skills', { access: 'agents:write', versioned: true })
  async putAgentSkills(
    @Call() caller: Caller,
    @Param('id') ref: string,
    @Body() { items }: SkillList,
    @Reply() reply: FastifyReply,
  ): Promise<Page<string>> {
    const agent = await this.commands.execute(new EditAgent(caller, ref, replacing({ skills: items })));
    return wholePage(tagged(reply, agent).skills);
  }

  @Put(':slug')
  @Route('Give the agent a skill; a body defines a document of its own for it', {
    access: 'agents:write',
    versioned: true,
  })
  async putAgentSkill(
    @Call() caller: Caller,
    @Param('id') ref: string,
    @Param() { slug }: SkillPath,
    @Body() given: SkillSource,
    @Reply() reply: FastifyReply,
  ): Promise<Page<string>> {
    const document = keysOf(given).length > 0 ? readSkill(given, { name: slug }).document : undefined;
    const agent = await this.commands.execute(new EditAgent(caller, ref, addingSkill(slug, document)));
    return wholePage(tagged(reply, agent).skills);
  }

  @Delete(':slug')
  @Route('Take a skill from the agent', { access: 'agents:write', status: 204, versioned: true })
  async deleteAgentSkill(
    @Call() caller: Caller,
    @Param('id') ref: string,
    @Param() { slug }: SkillPath,
    @Reply() reply: FastifyReply,
  ): Promise<void> {
    tagged(reply, await this.commands.execute(new EditAgent(caller, ref, removingSkill(slug))));
  }
}
