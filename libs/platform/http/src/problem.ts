import { STATUS_CODES } from 'node:http';
import { Refused, Unavailable, type FieldError, type RefusalKind } from '@muster/domain';
import { isObject } from '@muster/json';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** RFC 9457 problem details. */
export interface Problem {
  type: 'about:blank';
  title: string;
  status: number;
  /** Stable, for programs. */
  code: string;
  /** For people. */
  detail: string;
  errors?: FieldError[];
  /** With `budget_exceeded` and `budget_held`: the cap that is in the way. */
  capCents?: number;
  period?: 'month' | 'day' | 'run';
  setBy?: 'agent' | 'policy' | 'pool';
  spentCents?: number;
  heldCents?: number;
  leftCents?: number;
  /** With a refusal of a runtime's work: whether its run is to go on. */
  directive?: { action: 'continue' | 'stop'; reason?: 'emergency_stop' | 'cancelled' | 'budget' | 'paused' };
}

declare module 'fastify' {
  interface FastifyReply {
    /** Why the request failed. */
    failure?: { code: string; cause: unknown };
    /** The items of a batch that got 403, each with the agent that it names. */
    forbiddenItems?: { code: string; agentRef?: string }[];
  }
}

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  over_budget: 402,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  stale: 412,
  too_large: 413,
  unsupported_type: 415,
  rate_limited: 429,
};

/** Replaces the framework's messages, which quote the request. */
const FRAMEWORK_REFUSALS: Partial<Record<number, [code: string, detail: string]>> = {
  400: ['malformed_request', 'The request is not well-formed HTTP, or its URL is not percent-encoded UTF-8.'],
  404: ['route_not_found', 'There is no such route. The routes are listed at /docs.'],
  408: ['request_timeout', 'The request took too long to arrive.'],
  413: ['body_too_large', 'The body is larger than this route takes: 1 MiB, unless its documentation says more.'],
  414: ['url_too_long', 'A part of the path is too long.'],
  415: ['unsupported_media_type', 'Send the body as Content-Type: application/json.'],
  431: ['headers_too_large', 'The URL and the headers together may have at most 16 KiB.'],
};

export function problemFor(error: unknown): Problem {
  if (error instanceof Refused)
    return { ...problem(STATUS[error.kind], error.code, error.message, error.errors), ...error.extensions };
  if (error instanceof Unavailable) return problem(503, error.code, `${error.message} Try again shortly.`);

  const status = error instanceof HttpException ? error.getStatus() : isObject(error) && Number(error.statusCode);
  if (status && status >= 400 && status < 500) {
    return problem(status, ...(FRAMEWORK_REFUSALS[status] ?? ['refused', 'The request was refused.']));
  }
  return problem(500, 'internal_error', "Muster failed. Its log has the cause, under this answer's X-Correlation-Id.");
}

function problem(status: number, code: string, detail: string, errors: FieldError[] = []): Problem {
  const title = STATUS_CODES[status] ?? 'Error';
  return { type: 'about:blank', title, status, code, detail, ...(errors.length > 0 && { errors }) };
}

export function sendProblem(reply: FastifyReply, error: unknown): void {
  const body = problemFor(error);
  reply.failure = { code: body.code, cause: error };
  if (body.status === 401) void reply.header('www-authenticate', 'Bearer');
  if (body.status === 429 || body.status === 503) void reply.header('retry-after', '1');
  void reply.status(body.status).type('application/problem+json').send(body);
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), error);
  }
}
