import type { IdempotencyKey } from '@muster/event-store';
import { readChangeMessage, readIdempotencyKey, readIfMatch } from '@muster/http';
import type { TraceSpan } from '@muster/observability';
import { applyDecorators, createParamDecorator, HttpCode, SetMetadata, type ExecutionContext } from '@nestjs/common';
import { ApiExtension, ApiOperation } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Caller, SignedInCaller } from './caller';
import type { Permission } from './roles';

/** Outside a workspace: anyone, any OIDC principal, or one of MUSTER_ADMINS. Inside: a permission. */
export type Access = 'public' | 'signed-in' | 'operator' | Permission;

export interface RouteRules {
  access: Access;
  status?: number;
  /** An upsert, which answers 201 when it creates. */
  alsoCreates?: boolean;
  /** Answers 202 when it opens a request for a second person, and does not make the change. */
  mayNeedReview?: boolean;
  /** By default, a run token works wherever its agent's token does, for its own run, until that run is over. */
  runToken?: 'never' | 'also-after-the-run';
  /** Also takes a token as the password of Basic authentication, which is how Git sends one. */
  basicAuth?: boolean;
  /** The answer's media type, if it is not JSON. */
  produces?: string;
  /** Lets MUSTER_ADMINS through as well, with no roles. */
  operatorToo?: boolean;
  /** Honours Idempotency-Key. */
  repeatable?: boolean;
  /** Honours If-Match against the agent's version, and X-Change-Message where it makes a version. */
  versioned?: boolean;
  /** Honours If-Match against the version of something other than an agent. */
  conditional?: boolean;
  /** Honours X-Change-Message alone. */
  annotated?: boolean;
  /** Honours `allowSecrets`, as every route with `agents:write` does. */
  scanned?: boolean;
}

export function honoursAllowSecrets({ access, scanned = false }: RouteRules): boolean {
  return access === 'agents:write' || scanned;
}

export const ROUTE_RULES = Symbol('route rules');

declare module 'fastify' {
  interface FastifyRequest {
    correlationId: string;
    span: TraceSpan;
    rules?: RouteRules;
    caller?: Caller;
    signedIn?: SignedInCaller;
  }
}

/** Says who may call a route, to the guard and to OpenAPI. A route without it is closed to everyone. */
export function Route(summary: string, rules: RouteRules): MethodDecorator {
  return applyDecorators(
    SetMetadata(ROUTE_RULES, rules),
    HttpCode(rules.status ?? 200),
    ApiOperation({ summary }),
    ApiExtension('x-muster', rules),
  );
}

export const CurrentCaller = createParamDecorator((_: unknown, context: ExecutionContext) =>
  callerOf(context.switchToHttp().getRequest()),
);

/** The caller that `AccessGuard` found, with the headers that the route honours. */
export function callerOf(request: FastifyRequest): Caller {
  const { caller, rules } = request;
  if (!caller) throw new Error('This route is outside any workspace, so it has no caller.');
  if (rules?.versioned || rules?.conditional) caller.ifMatch = readIfMatch(request);
  if (rules?.versioned || rules?.annotated) caller.message = readChangeMessage(request);
  caller.idempotency = idempotencyOf(request);
  return caller;
}

function idempotencyOf(request: FastifyRequest): IdempotencyKey | undefined {
  const key = request.rules?.repeatable ? readIdempotencyKey(request) : undefined;
  if (key === undefined) return undefined;
  const route = `${request.method} ${request.routeOptions.url ?? ''}`;
  const params = request.params as Record<string, string>;
  return { key, route, params, body: request.body ?? {}, meanings: {} };
}

export const CurrentSignedIn = createParamDecorator(
  (_: unknown, context: ExecutionContext): SignedInCaller | undefined => {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    return request.signedIn && { ...request.signedIn, idempotency: idempotencyOf(request) };
  },
);
