import { AgentFinder, keyOf, labelled, type Agent } from '@muster/agents';
import type { Caller } from '@muster/identity';
import { Clock, Refused } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { renderSuffix, type Prompt } from '../domain/prompt';
import { Onboarding } from '../onboarding';
import { encodePrompt, type EncodedPrompt } from './encoded-prompt';
import { Prefixes, type Rendering } from './prefixes';

export interface PromptChoice {
  version?: number;
  label?: string;
  context?: string;
}

export function chosenVersion(agent: Agent, { version, label }: PromptChoice): number {
  if (label === undefined) return version ?? agent.version;
  if (version !== undefined) throw Refused.field('label', 'cannot be given together with version');
  return labelled(agent, label);
}

@Injectable()
export class Prompts {
  constructor(
    private readonly onboarding: Onboarding,
    private readonly clock: Clock,
  ) {}

  /** Adds to a prefix what changes from one request to the next. */
  async complete(agent: Agent, rendering: Rendering, context?: string): Promise<Prompt> {
    const { version, definition, prefix, prefixHash, truncation } = rendering;
    const isOver = definition.onboarding === '' || (await this.onboarding.isOver(keyOf(agent)));
    const suffix = renderSuffix({
      onboarding: isOver ? '' : definition.onboarding,
      now: this.clock.now(),
      context,
    });
    return {
      agentId: agent.id,
      version,
      prefix,
      prefixHash,
      suffix,
      text: `${prefix}\n\n${suffix}`,
      truncated: truncation !== null,
      truncation,
    };
  }
}

export interface FetchedPrompt {
  prompt: Prompt;
  encoded: EncodedPrompt;
}

export class GetPrompt extends Query<FetchedPrompt> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
    readonly choice: PromptChoice,
  ) {
    super();
  }
}

@QueryHandler(GetPrompt)
export class GetPromptHandler implements IQueryHandler<GetPrompt> {
  constructor(
    private readonly agents: AgentFinder,
    private readonly prefixes: Prefixes,
    private readonly prompts: Prompts,
  ) {}

  async execute({ caller, ref, choice }: GetPrompt): Promise<FetchedPrompt> {
    const agent = await this.agents.find(caller, ref);
    const rendering = await this.prefixes.of(agent, chosenVersion(agent, choice), caller);
    const prompt = await this.prompts.complete(agent, rendering, choice.context);
    const encoded = rendering.lastSent?.suffix === prompt.suffix ? rendering.lastSent : encodePrompt(prompt);
    if (!choice.context) rendering.lastSent = encoded;
    return { prompt, encoded };
  }
}
