import { AgentFinder } from '@muster/agents';
import { ID_PATTERN } from '@muster/domain';
import { Streams } from '@muster/event-store';
import { headerOf } from '@muster/http';
import { AccessGuard, AGENT_TOKEN_PREFIX, AgentCredentials, workspaceStream, type Caller } from '@muster/identity';
import { Logger } from '@muster/logging';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { recordRefusal, refusalStream } from './refusal.decisions';
import type { Refusal } from './refusal.events';

const MAX_PATH = 300;

const AGENT_ROUTE = /\/agents?\/:id(\/|$)/;

type RefusedCaller = Omit<Caller, 'roles'>;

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
      const refusal = refusalOfAccess(request, reply);
      if (!refusal) {
        done(null, payload);
        return;
      }
      void this.record(request, refusal)
        .catch((error: unknown) => this.logger.warn({ err: error }, 'could not audit a refused request'))
        .then(() => done(null, payload));
    });
  }

  private async record(request: FastifyRequest, refusal: Refusal): Promise<void> {
    const caller = request.caller ?? (await this.outsider(request));
    if (!caller) return;
    const { workspaceId, actor } = caller;
    if (!(await this.streams.cached(workspaceStream, { workspaceId }))) return;
    await this.streams.execute(
      refusalStream,
      { workspaceId },
      caller,
      (counts, { now }) => recordRefusal(counts, refusal, actor, now),
      { agentId: await this.triedAgent(request, workspaceId) },
    );
  }

  private async triedAgent(request: FastifyRequest, workspaceId: string): Promise<string | undefined> {
    const isAgentRoute = AGENT_ROUTE.test(request.routeOptions.url ?? '');
    if (!isAgentRoute || (triedWorkspace(request) ?? workspaceId) !== workspaceId) return undefined;
    return this.finder.idOf(workspaceId, (request.params as { id: string }).id);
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

function refusalOfAccess({ method, url }: FastifyRequest, { statusCode, failure }: FastifyReply): Refusal | undefined {
  const status = failure?.itemStatus ?? statusCode;
  if (!failure || (status !== 403 && failure.code !== 'workspace_not_found')) return undefined;
  return {
    method,
    path: url.replace(/\?.*/s, '').slice(0, MAX_PATH),
    status,
    code: failure.code,
  };
}

function triedWorkspace(request: FastifyRequest): string | undefined {
  const [{ ws }, { workspace }] = [request.params as { ws?: string }, request.query as { workspace?: unknown }];
  const named = ws ?? headerOf(request, 'x-workspace-id') ?? workspace;
  return typeof named === 'string' && ID_PATTERN.test(named) ? named : undefined;
}
