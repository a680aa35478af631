import type { Socket } from 'node:net';
import cookie from '@fastify/cookie';
import { messageOf, Refused } from '@muster/domain';
import {
  allowBulkBody,
  formatPosition,
  headerOf,
  InputGuard,
  MAX_BODY_BYTES,
  ProblemFilter,
  problemFor,
  sendProblem,
  STREAMED_TYPES,
  ValidationPipe,
} from '@muster/http';
import { AccessGuard, SignInFailed } from '@muster/identity';
import { nestLogger } from '@muster/logging';
import { TraceSpan } from '@muster/observability';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { AllowSecretsGuard } from './allow-secrets.guard';
import { AppModule } from './app.module';
import { serveConsole } from './console';
import { newId } from './new-id';
import { serveOpenApi } from './openapi';
import { OverloadGuard } from './overload.guard';
import type { Platform } from './platform';

const CORRELATION_ID = /^[\w.:-]{1,128}$/;

const MAX_PATH_PART = 10_000;

const BODY_TIMEOUT_MS = 60_000;

const SERVED_IN_ANY_ROLE = ['/health/live', '/health/ready', '/metrics'];
const NOT_AN_API = 'This process serves no API. Use the address of one whose MUSTER_ROLES has the api role.';

export async function createHttpServer(platform: Platform): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,

    routerOptions: { maxParamLength: MAX_PATH_PART },
    // What arrives on an open connection during shutdown is served, not refused.
    return503OnClosing: false,
    genReqId: newId,
    skipMiddie: true,
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply) => {
      begin(request, reply);
      sendProblem(reply, error);
    },
    clientErrorHandler: refuseUnparsable,
  });
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.on(platform), adapter, {
    logger: nestLogger(platform.logger),
    bodyParser: false,
    abortOnError: false,
  });

  const fastify = adapter.getInstance<FastifyInstance>();
  // Bodies stay bytes until the caller is known. `InputGuard` then decodes them.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  fastify.addContentTypeParser(STREAMED_TYPES, (_, __, done) => done(null));
  await fastify.register(cookie, { hook: false });
  addHooks(fastify, platform);

  app.useGlobalGuards(
    app.get(AccessGuard),
    new OverloadGuard(platform.projections.writeThrottle),
    new InputGuard(),
    new AllowSecretsGuard(),
  );
  app.useGlobalPipes(new ValidationPipe());
  app.useGlobalFilters(new ProblemFilter());
  serveOpenApi(app);
  await serveConsole(fastify, platform.oidc.publicUrl);
  return app;
}

function addHooks(fastify: FastifyInstance, platform: Platform): void {
  const { subscription, acknowledged, settings } = platform;
  const isApi = settings.roles.includes('api');

  fastify.addHook('onRoute', allowBulkBody);
  fastify.addHook('onRequest', (request, reply, done) => {
    begin(request, reply);
    limitBodyTime(request);
    if (isApi || SERVED_IN_ANY_ROLE.includes(routeOf(request))) done();
    else sendProblem(reply, new Refused('not_found', 'not_an_api_process', NOT_AN_API));
  });
  fastify.addHook('onSend', (request, reply, payload, done) => {
    // Release now, because the response may be a stream that stays open.
    request.releaseBulkhead?.();
    const isWrite = request.method !== 'GET' && request.method !== 'HEAD';
    if (isWrite && reply.statusCode < 300)
      void reply.header('x-position', formatPosition(subscription.head.logId, acknowledged.newest));
    // A connection that stayed open after its last answer would hold up the shutdown.
    if (!fastify.server.listening) void reply.header('connection', 'close');
    done(null, payload);
  });
  fastify.addHook('onResponse', (request, reply, done) => {
    record(request, reply, platform);
    done();
  });
}

function begin(request: FastifyRequest, reply: FastifyReply): void {
  const given = headerOf(request, 'x-correlation-id') ?? '';
  request.correlationId = CORRELATION_ID.test(given) ? given : request.id;
  request.span = new TraceSpan(`${request.method} ${routeOf(request)}`, 'server', headerOf(request, 'traceparent'));
  // Not in `onResponse`, which a stream that its reader leaves never reaches.
  if (request.span.traceparent !== undefined) reply.raw.once('close', () => endSpan(request, reply));
  void reply.headers({
    'x-correlation-id': request.correlationId,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  });
}

/** The route's template rather than the URL, so that no token or search text reaches a log or a trace. */
function routeOf(request: FastifyRequest): string {
  return request.routeOptions.url ?? 'unknown';
}

function endSpan(request: FastifyRequest, { statusCode, failure }: FastifyReply): void {
  const attributes = {
    'http.request.method': request.method,
    'http.route': routeOf(request),
    'http.response.status_code': statusCode,
    'error.type': failure?.code,
    'muster.workspace.id': request.caller?.workspaceId,
    'muster.correlation.id': request.correlationId,
  };
  request.span.end(attributes, statusCode >= 500);
}

/** Not Node's `requestTimeout`, which no route can lift: a push may wait an hour for approval with its pack unread. */
function limitBodyTime(request: FastifyRequest): void {
  const { raw, headers } = request;
  if (headers['content-length'] === undefined && headers['transfer-encoding'] === undefined) return;
  const { socket } = raw;
  const timer = setTimeout(() => {
    if (!raw.complete) refuseUnparsable({ code: 'ERR_HTTP_REQUEST_TIMEOUT' }, socket);
  }, BODY_TIMEOUT_MS).unref();
  request.allowSlowBody = () => clearTimeout(timer);
  raw.once('end', request.allowSlowBody);
}

function record(request: FastifyRequest, reply: FastifyReply, { logger, metrics }: Platform): void {
  const { statusCode: status, elapsedTime, failure, forbiddenItems } = reply;
  const { method, correlationId } = request;
  const route = routeOf(request);
  metrics.requests.observe({ method, route, status }, elapsedTime / 1000);
  if (failure?.code === 'unreadable_event') metrics.unreadable.inc();

  const { workspaceId, actor } = request.caller ?? { workspaceId: undefined, actor: request.signedIn?.actor };
  const fields = { method, route, status, ms: Math.round(elapsedTime), correlationId, workspaceId, actor: actor?.id };
  if (forbiddenItems)
    logger.info({ ...fields, code: forbiddenItems[0]?.code, items: forbiddenItems.length }, 'refused');
  else if (!failure) logger.debug(fields, 'answered');
  else if (failure.cause instanceof SignInFailed)
    logger.warn({ ...fields, code: failure.code, cause: failure.cause.reason }, 'a sign-in failed');
  else if (failure.code === 'invalid_token')
    logger.info({ ...fields, code: failure.code, cause: messageOf(failure.cause) }, 'refused');
  else if (status < 500) logger.info({ ...fields, code: failure.code }, 'refused');
  else logger[status === 503 ? 'warn' : 'error']({ ...fields, code: failure.code, err: failure.cause }, 'failed');
}

function refuseUnparsable({ code }: { code: string }, socket: Socket): void {
  const problem = problemFor({
    statusCode: { HPE_HEADER_OVERFLOW: 431, ERR_HTTP_REQUEST_TIMEOUT: 408 }[code] ?? 400,
  });
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${problem.status} ${problem.title}`,
    'Content-Type: application/problem+json',
    `Content-Length: ${Buffer.byteLength(body)}`,
    `X-Correlation-Id: ${newId()}`,
    'Connection: close',
  ];
  if (socket.writable) socket.write([...head, '', body].join('\r\n'));
  socket.destroy();
}
