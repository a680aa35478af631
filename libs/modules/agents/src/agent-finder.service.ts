import { foldCase, ID_PATTERN, Refused } from '@muster/domain';
import { Idempotency, Streams, type Freshness } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { agentStream, type Agent } from './agent';
import { orgStream, possibleNameHolders } from './org/org';
import { isAccessible, requireAccessible, type LookupOptions } from './visibility';

@Injectable()
export class AgentFinder {
  constructor(
    private readonly streams: Streams,
    private readonly idempotency: Idempotency,
  ) {}

  async find(caller: Caller, ref: string, lookup: LookupOptions = {}): Promise<Agent> {
    return requireAccessible(await this.tryFind(caller, ref, lookup), caller, lookup);
  }

  /** Reads the log, so it sees every change that any process has acknowledged. */
  async findLatest(caller: Caller, ref: string, lookup: LookupOptions = {}): Promise<Agent> {
    return requireAccessible(await this.search(caller, ref, lookup, 'latest'), caller, lookup);
  }

  findWith(freshness: Freshness, caller: Caller, ref: string): Promise<Agent> {
    return freshness === 'latest' ? this.findLatest(caller, ref) : this.find(caller, ref);
  }

  /** A cache miss is checked against the log, since another process may just have created the agent. */
  async tryFind(caller: Caller, ref: string, lookup: LookupOptions = {}): Promise<Agent | undefined> {
    return (await this.search(caller, ref, lookup, 'cached')) ?? this.search(caller, ref, lookup, 'latest');
  }

  /** Finds a second agent that a request names, such as a child's. Unlike `find`, it allows an agent's token to do so. */
  async findPeer(caller: Caller, ref: string): Promise<Agent | undefined> {
    const agent = await this.byRef(caller.workspaceId, ref, 'latest');
    return agent && isAccessible(agent, caller, {}) ? agent : undefined;
  }

  /** Ignores visibility, so the result must never reach a response. */
  async idOf(workspaceId: string, ref: string): Promise<string | undefined> {
    return (await this.byRef(workspaceId, ref, 'latest'))?.id;
  }

  private async search(
    caller: Caller,
    ref: string,
    lookup: LookupOptions,
    freshness: Freshness,
  ): Promise<Agent | undefined> {
    const { workspaceId, actor, idempotency } = caller;
    const isRepeatableName = idempotency !== undefined && ref.startsWith('@');
    const meant = isRepeatableName ? await this.idempotency.resolvedOnFirstTry(caller, ref) : undefined;
    const agent = await this.byRef(workspaceId, meant ?? ref, freshness);
    if (!agent || !isAccessible(agent, caller, lookup)) return undefined;
    if (isRepeatableName) idempotency.meanings[ref] = agent.id;
    if (actor.kind === 'agent' && actor.id !== agent.id) {
      throw Refused.forbidden('agent_token_not_accepted', 'This token belongs to another agent.');
    }
    return agent;
  }

  private byRef(workspaceId: string, ref: string, freshness: Freshness): Promise<Agent | undefined> {
    return ref.startsWith('@')
      ? this.byName(workspaceId, ref.slice(1), freshness)
      : this.byId(workspaceId, ref, freshness);
  }

  private async byId(workspaceId: string, agentId: string, freshness: Freshness): Promise<Agent | undefined> {
    return ID_PATTERN.test(agentId) ? this.streams[freshness](agentStream, { workspaceId, agentId }) : undefined;
  }

  private async byName(workspaceId: string, name: string, freshness: Freshness): Promise<Agent | undefined> {
    for (const agentId of possibleNameHolders(await this.streams[freshness](orgStream, { workspaceId }), name)) {
      const agent = await this.byId(workspaceId, agentId, freshness);
      if (agent?.deletedAt === null && foldCase(agent.definition.name) === foldCase(name)) return agent;
    }
    return undefined;
  }
}
