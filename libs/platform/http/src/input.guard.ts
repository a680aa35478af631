import { yieldIfBusy } from '@muster/async';
import { Refused } from '@muster/domain';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyRequest, RouteOptions } from 'fastify';
import { assertStorable, parseJsonBody } from './json-body';

export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_BULK_BYTES = 16 * 1024 * 1024;

export const MAX_LIST_VALUES = 50_000;

const LARGE_BYTES = 64 * 1024;

const JSON_TYPE = /^application\/(merge-patch\+)?json\s*(;|$)/i;

declare module 'fastify' {
  interface FastifyContextConfig {
    bulk?: boolean;
    maxValues?: number;
    isBatch?: boolean;
    isStreamed?: boolean;
  }

  interface FastifyRequest {
    /** Lifts the time limit for the body's arrival. */
    allowSlowBody?: () => void;
  }
}

/** For a body that is too large to parse while other requests wait. It reaches the handler as bytes. */
export function BulkBody(): MethodDecorator {
  return RouteConfig({ bulk: true });
}

/** Bodies of these types are left unread, and have no size limit. Only a route with `StreamedBody` takes them. */
export const STREAMED_TYPES = /^application\/x-git-/;

/** The handler reads the body from the raw request. */
export function StreamedBody(): MethodDecorator {
  return RouteConfig({ isStreamed: true });
}

export function LongListBody(): MethodDecorator {
  return RouteConfig({ maxValues: MAX_LIST_VALUES });
}

/** For a list of requests that each succeed or fail alone. The handler checks each with `parseItem`. */
export function BatchBody(): MethodDecorator {
  return RouteConfig({ isBatch: true, maxValues: MAX_LIST_VALUES });
}

export function allowBulkBody(route: RouteOptions): void {
  if (route.config?.bulk) route.bodyLimit = MAX_BULK_BYTES;
}

/** Parses the body after authentication, and refuses input that cannot be stored. */
export class InputGuard implements CanActivate {
  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    assertStorable(request.params);
    assertStorable(request.query);
    const { body: bytes, headers, routeOptions } = request;
    if (STREAMED_TYPES.test(headers['content-type'] ?? '') !== (routeOptions.config.isStreamed ?? false))
      throw new Refused('unsupported_type', 'unsupported_media_type', 'This route does not take that Content-Type.');
    if (!Buffer.isBuffer(bytes) || bytes.length === 0) {
      request.body = undefined;
      return true;
    }
    if (!JSON_TYPE.test(headers['content-type'] ?? ''))
      throw new Refused(
        'unsupported_type',
        'unsupported_media_type',
        'Send the body as Content-Type: application/json.',
      );
    if (routeOptions.config.bulk) return true;

    if (bytes.length > LARGE_BYTES) await yieldIfBusy();
    request.body = parseJsonBody(bytes, routeOptions.config.maxValues);
    if (!routeOptions.config.isBatch) assertStorable(request.body);
    if (bytes.length > LARGE_BYTES) await yieldIfBusy();
    return true;
  }
}
