import { MAX_VERSION, TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { anyText, ID, Integer, isCachedAs, Reply, Text, Time } from '@muster/http';
import { Route } from '@muster/identity';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { GetPastPrefix, type PastPrefix } from './past-prefix.queries';
import type { Prompt } from './prompt';
import { GetPrompt } from './prompt.queries';
import type { PromptChoice } from './prompt.service';

class PromptQuery implements PromptChoice {
  @Integer(1, MAX_VERSION, { optional: true, description: "The latest when left out or, for a run token, its run's." })
  version?: number;
  @Text(ID, { optional: true, description: 'In place of `version`.' }) label?: string;
  @Text(anyText(8_000), { optional: true, description: 'Goes last in the suffix.' }) context?: string;
}

class MomentQuery {
  @Time({ description: 'Answers as things stood at this time, which is included.' }) asOf!: string;
}

@ApiTags('Runtime')
@Controller('v1')
export class PromptController extends BusController {
  @Get('admin/agents/:id/prefix')
  @Route("Read an agent's prefix as it was, with the skills as they were", { access: 'agents:read' })
  getPastPrefix(@TargetAgent() target: AgentTarget, @Query() { asOf }: MomentQuery): Promise<PastPrefix> {
    return this.queries.execute(new GetPastPrefix({ ...target, asOf }));
  }

  @Get('agents/:id/prompt')
  @Route("Read an agent's system prompt; 304 if If-None-Match holds its ETag", { access: 'prompts:read' })
  async getPrompt(
    @TargetAgent() target: AgentTarget,
    @Query() choice: PromptQuery,
    @Reply() reply: FastifyReply,
  ): Promise<Prompt> {
    const { prompt, encoded } = await this.queries.execute(new GetPrompt({ choice, ...target }));
    void reply
      .type('application/json; charset=utf-8')
      .headers({ etag: encoded.etag, 'cache-control': 'private, no-cache' })
      .serializer(() => encoded.bytes as never);
    // Node sends no body with a 304.
    if (isCachedAs(reply.request, encoded.etag)) void reply.status(304);
    return prompt;
  }
}
