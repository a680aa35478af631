import { Readable } from 'node:stream';
import { chunks, yieldIfBusy } from '@muster/async';
import { isObject } from '@muster/json';
import { Res, UseInterceptors, type CallHandler, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { map, tap, type Observable } from 'rxjs';

const ITEMS_AT_ONCE = 50;

/** Calls `setHeaders` with each object that the route returns, before it is sent. */
export function OnResponse(
  setHeaders: (reply: FastifyReply, body: Record<string, unknown>) => void,
): ClassDecorator & MethodDecorator {
  return UseInterceptors({
    intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
      const reply = context.switchToHttp().getResponse<FastifyReply>();
      return next.handle().pipe(tap((body: unknown) => isObject(body) && setHeaders(reply, body)));
    },
  });
}

/** For an answer with a long list of `items`. Its JSON is written as fast as the caller reads it, and never held whole. */
export function StreamedItems(): MethodDecorator {
  return UseInterceptors({
    intercept(context: ExecutionContext, next: CallHandler<{ items: unknown[] }>): Observable<Readable> {
      const reply = context.switchToHttp().getResponse<FastifyReply>();
      return next.handle().pipe(
        tap(() => void reply.type('application/json; charset=utf-8')),
        map((body) => Readable.from(jsonInParts(body), { objectMode: false })),
      );
    },
  });
}

async function* jsonInParts({ items, ...rest }: { items: unknown[] }): AsyncGenerator<string> {
  yield JSON.stringify({ ...rest, items: [] }).slice(0, -']}'.length);
  let separator = '';
  for (const some of chunks(items, ITEMS_AT_ONCE)) {
    yield separator + JSON.stringify(some).slice(1, -1);
    separator = ',';
    await yieldIfBusy();
  }
  yield ']}';
}

export function setETag(reply: FastifyReply, { version }: { version?: unknown }): void {
  if (typeof version === 'number') void reply.header('etag', `"${version}"`);
}

/** A response that has a `version` gets it as its ETag, for the client to send back in If-Match. */
export function VersionAsETag(): ClassDecorator {
  return OnResponse(setETag);
}

/** Injects the reply for setting headers, and leaves sending the body to Nest. */
export function Reply(): ParameterDecorator {
  return Res({ passthrough: true });
}
