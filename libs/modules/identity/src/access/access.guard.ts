import { ID_PATTERN, Refused, Unavailable, type Actor, type Origin } from '@muster/domain';
import { LogSubscription, READ_WAIT_MS, type Position } from '@muster/event-store';
import { headerOf, RateLimit, readMinPosition } from '@muster/http';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { AgentIdentity } from '../authentication/agent-credentials.port';
import { Authenticator, type Credentials } from '../authentication/authenticator.service';
import { OidcSettings } from '../authentication/oidc-settings';
import { KnownMemberService } from '../known-members/known-member.service';
import { MembershipService } from '../members/membership.service';
import { actorOf, principalSubjects, type Caller, type Principal } from './caller';
import { PERMISSIONS, rolesGrant, type Permission } from './roles';
import { ROUTE_RULES, type RouteRules } from './route.decorator';

/** Authenticates each request, finds its workspace, and checks its route's permission. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly memberships: MembershipService,
    private readonly records: KnownMemberService,
    private readonly settings: OidcSettings,
    private readonly subscription: LogSubscription,
    private readonly rateLimit: RateLimit,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const rules = Reflect.getMetadata(ROUTE_RULES, context.getHandler()) as RouteRules | undefined;
    if (!rules) return false;
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    request.rules = rules;
    if (rules.access !== 'public') await this.authorize(request, await this.identify(request), rules);
    return true;
  }

  /** Checks an open request again, such as an event stream. It does not count against the rate limit. */
  async reauthorize(request: FastifyRequest, rules: RouteRules): Promise<void> {
    await this.authorize(request, await this.authenticator.authenticate(request), rules);
  }

  /** Every request counts against the rate limit. One without a valid token counts against its IP address. */
  private async identify(request: FastifyRequest): Promise<Credentials> {
    const credentials = await this.authenticator.authenticate(request).catch((error: unknown) => {
      if (error instanceof Refused) this.rateLimit.take(`address ${request.ip}`);
      throw error;
    });
    const caller =
      'agent' in credentials
        ? `agent ${credentials.agent.workspaceId} ${credentials.agent.actor.id}`
        : `member ${credentials.principal.subject}`;
    this.rateLimit.take(caller);
    return credentials;
  }

  private async authorize(
    request: FastifyRequest,
    credentials: Credentials,
    { access, operatorToo = false, runToken }: RouteRules,
  ): Promise<void> {
    if (access === 'public') return;
    const minPosition = readMinPosition(request, this.subscription.head.logId);
    if (minPosition !== undefined) await this.catchUp(minPosition);

    if (access === 'signed-in' || access === 'operator') {
      if ('agent' in credentials) throw agentTokenRefused();
      const { principal, session } = credentials;
      const isOperator = this.isOperator(principal);
      request.signedIn = { ...originOf(request, actorOf(principal)), principal, session, isOperator };
      if (access === 'operator' && !isOperator)
        throw Refused.forbidden('operator_required', 'Only MUSTER_ADMINS may do this.');
      return;
    }

    const isExempt = operatorToo && 'principal' in credentials && this.isOperator(credentials.principal);
    const caller =
      'agent' in credentials
        ? agentCaller(request, credentials.agent)
        : await this.memberCaller(request, credentials.principal, access, isExempt);
    caller.minPosition = minPosition;
    request.caller = caller;
    if (!isExempt) assertGranted(caller, access);
    if ('agent' in credentials) assertWithinRun(request, credentials.agent, runToken);
    if ('principal' in credentials) await this.records.update(caller, credentials.principal, access);
  }

  private async memberCaller(
    request: FastifyRequest,
    principal: Principal,
    permission: Permission,
    isExempt: boolean,
  ): Promise<Caller> {
    const workspaceId = namedWorkspace(request) ?? (await this.onlyWorkspaceOf(principal));
    const membership = await this.memberships.find(workspaceId, principal, ({ roles }) =>
      rolesGrant(roles, permission),
    );
    if (principal.hasGroupOverage && !isExempt && !rolesGrant(membership?.roles ?? [], permission))
      throw groupOverage();
    if (!membership && !isExempt) throw Refused.notFound('workspace');
    return {
      workspaceId,
      roles: membership?.roles ?? [],
      alias: principal.alias,
      ...originOf(request, actorOf(principal, membership?.kind)),
    };
  }

  private async onlyWorkspaceOf(principal: Principal): Promise<string> {
    const [only, another] = await this.memberships.workspaceIdsOf(principal);
    if (only === undefined && principal.hasGroupOverage) throw groupOverage();
    if (only === undefined) throw Refused.forbidden('not_a_member', 'You are not a member of any workspace.');
    if (another === undefined) return only;
    throw Refused.field(
      'X-Workspace-Id',
      'is required, as you are a member of several workspaces',
      'workspace_required',
    );
  }

  private async catchUp(position: Position): Promise<void> {
    if (await this.subscription.waitUntilReached(position, READ_WAIT_MS)) return;
    throw new Unavailable('position_not_reached', 'This process has not seen the log up to X-Min-Position yet.');
  }

  private isOperator(principal: Principal): boolean {
    return principalSubjects(principal).some((subject) => this.settings.operators.includes(subject));
  }
}

function agentCaller(request: FastifyRequest, { workspaceId, actor, agentToken, tokenRunId }: AgentIdentity): Caller {
  if ((namedWorkspace(request) ?? workspaceId) !== workspaceId) throw Refused.notFound('workspace');
  return { workspaceId, roles: [], agentToken, tokenRunId, ...originOf(request, actor) };
}

function assertWithinRun(
  request: FastifyRequest,
  { tokenRunId, runOver }: AgentIdentity,
  rule: RouteRules['runToken'],
): void {
  if (tokenRunId === undefined) return;
  const { runId = tokenRunId } = request.params as { runId?: string };
  assertOwnRun(tokenRunId, rule === 'never' ? undefined : runId);
  if (runOver && rule !== 'also-after-the-run') throw runOver;
}

/** `runId` is the run that the request is about, if there is one. */
export function assertOwnRun(tokenRunId: string | undefined, runId: string | undefined): void {
  if (tokenRunId !== undefined && runId !== tokenRunId)
    throw Refused.forbidden('run_token_not_accepted', 'A run token works only for its own run.');
}

function assertGranted({ actor, roles }: Caller, permission: Permission): void {
  if (rolesGrant(actor.kind === 'agent' ? ['agent'] : roles, permission)) return;
  if (actor.kind === 'agent') throw agentTokenRefused();
  const needed = PERMISSIONS[permission].filter((role) => role !== 'agent').join(', ');
  if (needed === '') throw Refused.forbidden('agent_token_required', "This takes an agent's own token.");
  throw Refused.forbidden('role_required', `This needs one of these roles: ${needed}.`);
}

function groupOverage(): Refused {
  return Refused.forbidden(
    'groups_overage',
    'You are in too many groups for the provider to list them in your token, so Muster cannot see your roles. ' +
      'Have the provider send only the groups that are assigned to the application, or be added as a member yourself.',
  );
}

function agentTokenRefused(): Refused {
  return Refused.forbidden('agent_token_not_accepted', "An agent token works only on its own agent's runtime API.");
}

function namedWorkspace(request: FastifyRequest): string | undefined {
  const { ws: inPath } = request.params as { ws?: string };
  const { workspace: inQuery } = request.query as { workspace?: unknown };
  const inHeader = headerOf(request, 'x-workspace-id');
  if (inHeader !== undefined && inQuery !== undefined && inHeader !== inQuery) {
    throw Refused.field('workspace', 'differs from the X-Workspace-Id header');
  }
  const named = inPath ?? inHeader ?? inQuery;
  if (named === undefined || (typeof named === 'string' && ID_PATTERN.test(named))) return named;
  throw Refused.notFound('workspace');
}

function originOf({ correlationId, id, span }: FastifyRequest, actor: Actor): Origin {
  return { actor, correlationId, causationId: id, traceparent: span.traceparent };
}
