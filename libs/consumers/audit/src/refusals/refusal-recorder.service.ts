import { AgentFinder } from '@muster/agents';
import { ID_PATTERN } from '@muster/domain';
import { Streams } from '@muster/event-store';
import { headerOf } from '@muster/http';
import { AccessGuard, AGENT_TOKEN_PREFIX, AgentCredentials, workspaceStream, type Caller } from '@muster/identity';
import { Logger } from '@muster/logging';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { recordRefusal, REFUSALS_PER_MINUTE, refusalStream } from './refusal.decisions';
import type { Refusal } from './refusal.events';

const MAX_PATH = 300;

const AGENT_ROUTE = /\/agents?\/:id(\/|$)/;

type RefusedCaller = Omit<Caller, 'roles'>;

interface Denial {
  refusal: Refusal;
  /** The id or `@name` of the agent that the caller tried. */
  agentRef?: string;
}

/** Records each request that is denied access, before the response is sent. */
@Injectable()
export class RefusalRecorder implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly streams: Streams,
    private readonly guard: AccessGuard,
    private readonly agents: AgentCredentials,
    private readonly finder: AgentFinder,
    private readonly logger: Logger,
  ) {}

  onModuleInit(): void {
    this.host.httpAdapter.getInstance<FastifyInstance>().addHook('onSend', (request, reply, payload, done) => {
      const denials = denialsOf(request, reply);
      if (denials.length === 0) {
        done(null, payload);
        return;
      }
      void this.record(request, denials)
        .catch((error: unknown) => this.logger.warn({ err: error }, 'could not audit a refused request'))
        .then(() => done(null, payload));
    });
  }

  private async record(request: FastifyRequest, denials: Denial[]): Promise<void> {
    const caller = request.caller ?? (await this.outsider(request));
    if (!caller) return;
    const { workspaceId, actor } = caller;
    if (!(await this.streams.cached(workspaceStream, { workspaceId }))) return;
    const isOwnWorkspace = (triedWorkspace(request) ?? workspaceId) === workspaceId;
    for (const { refusal, agentRef } of denials) {
      const agentId = isOwnWorkspace && agentRef ? await this.finder.idOf(workspaceId, agentRef) : undefined;
      await this.streams.execute(
        refusalStream,
        { workspaceId },
        caller,
        (counts, { now }) => recordRefusal(counts, refusal, actor, now),
        { agentId },
      );
    }
  }

  /** For a caller who is not a member. A person is recorded in the workspace that they tried, and an agent in its own. */
  private async outsider(request: FastifyRequest): Promise<RefusedCaller | undefined> {
    const origin = {
      correlationId: request.correlationId,
      causationId: request.id,
      traceparent: request.span.traceparent,
    };
    const token = headerOf(request, 'authorization')?.split(' ').at(-1);
    if (token?.startsWith(AGENT_TOKEN_PREFIX)) {
      const agent = await this.agents.verify(token);
      return agent && { ...origin, workspaceId: agent.workspaceId, actor: agent.actor };
    }
    const workspaceId = triedWorkspace(request);
    if (workspaceId === undefined) return undefined;
    if (!request.signedIn) await this.guard.reauthorize(request, { access: 'signed-in' });
    return request.signedIn && { ...origin, workspaceId, actor: request.signedIn.actor };
  }
}

/** A batch has one for each agent and cause, so that repeats do not use up the caller's refusals of that minute. */
function denialsOf(request: FastifyRequest, { statusCode, failure, forbiddenItems }: FastifyReply): Denial[] {
  if (forbiddenItems) {
    const distinct = new Map(forbiddenItems.map((item) => [`${item.code} ${item.agentRef}`, item]));
    return [...distinct.values()]
      .slice(0, REFUSALS_PER_MINUTE)
      .map(({ code, agentRef }) => ({ refusal: refusalOf(request, 403, code), agentRef }));
  }
  if (!failure || (statusCode !== 403 && failure.code !== 'workspace_not_found')) return [];
  const isAgentRoute = AGENT_ROUTE.test(request.routeOptions.url ?? '');
  const agentRef = isAgentRoute ? (request.params as { id: string }).id : undefined;
  return [{ refusal: refusalOf(request, statusCode, failure.code), agentRef }];
}

function refusalOf({ method, url }: FastifyRequest, status: number, code: string): Refusal {
  return { method, path: url.replace(/\?.*/s, '').slice(0, MAX_PATH), status, code };
}

function triedWorkspace(request: FastifyRequest): string | undefined {
  const [{ ws }, { workspace }] = [request.params as { ws?: string }, request.query as { workspace?: unknown }];
  const named = ws ?? headerOf(request, 'x-workspace-id') ?? workspace;
  return typeof named === 'string' && ID_PATTERN.test(named) ? named : undefined;
}
