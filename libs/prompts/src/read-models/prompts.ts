import { AgentFinder, keyOf, labelled, type Agent } from '@muster/agents';
import type { Caller } from '@muster/identity';
import { Clock, Refused } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { joinBlocks, renderSuffix, type Truncation } from '../domain/prompt';
import { Onboarding } from '../onboarding';
import { Prefixes, type Rendering } from './prefixes';

export interface Prompt {
  agentId: string;
  version: number;
  prefix: string;
  /** SHA-256 of the prefix, in hex. */
  prefixHash: string;
  suffix: string;
  /** The prefix, a blank line, and the suffix. */
  text: string;
  truncated: boolean;
  truncation: Truncation | null;
}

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
  private readonly latest = new WeakMap<Rendering, Prompt>();

  constructor(
    private readonly onboarding: Onboarding,
    private readonly clock: Clock,
  ) {}

  /** Adds to a prefix what changes from one request to the next. If nothing does, it gives the same object again. */
  async complete(agent: Agent, rendering: Rendering, context?: string): Promise<Prompt> {
    const { version, definition, prefix, prefixHash, truncation } = rendering;
    const isOver = definition.onboarding === '' || (await this.onboarding.isOver(keyOf(agent)));
    const suffix = renderSuffix({
      onboarding: isOver ? '' : definition.onboarding,
      now: this.clock.now(),
      context,
    });
    const latest = this.latest.get(rendering);
    if (latest?.suffix === suffix) return latest;

    const prompt = {
      agentId: agent.id,
      version,
      prefix,
      prefixHash,
      suffix,
      text: joinBlocks(prefix, suffix),
      truncated: truncation !== null,
      truncation,
    };
    if (!context) this.latest.set(rendering, prompt);
    return prompt;
  }
}

export class GetPrompt extends Query<Prompt> {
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

  async execute({ caller, ref, choice }: GetPrompt): Promise<Prompt> {
    const agent = await this.agents.find(caller, ref);
    const rendering = await this.prefixes.of(agent, chosenVersion(agent, choice), caller);
    return this.prompts.complete(agent, rendering, choice.context);
  }
}
