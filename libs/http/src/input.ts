import { Refused, type FieldError } from '@muster/kernel';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyRequest, RouteOptions } from 'fastify';

export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_BULK_BYTES = 16 * 1024 * 1024;
export const MAX_JSON_DEPTH = 32;

const JSON_TYPE = /^application\/(merge-patch\+)?json\s*(;|$)/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

declare module 'fastify' {
  interface FastifyContextConfig {
    bulk?: boolean;
  }
}

/** For a large body of many items. Its handler checks each of them, so that a bad one fails alone. */
export function BulkBody(): MethodDecorator {
  return RouteConfig({ bulk: true });
}

/** Fastify's `onRoute` hook. */
export function allowBulkBody(route: RouteOptions): void {
  if (route.config?.bulk) route.bodyLimit = MAX_BULK_BYTES;
}

/** Decodes the body, once the caller is known, and refuses what no store or hash could hold faithfully. */
export class InputGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (Buffer.isBuffer(request.body))
      request.body = decodeBody(request.body, request.headers['content-type']);
    assertStorable(request.params);
    assertStorable(request.query);
    if (request.body !== undefined && !request.routeOptions.config.bulk) assertStorable(request.body);
    return true;
  }
}

function decodeBody(bytes: Buffer, contentType = ''): unknown {
  if (bytes.length === 0) return undefined;
  if (!JSON_TYPE.test(contentType)) {
    throw new Refused(
      'unsupported_type',
      'unsupported_media_type',
      'Send the body as Content-Type: application/json.',
    );
  }
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a password.
    const place =
      error instanceof SyntaxError ? (/ at position \d+/.exec(error.message)?.[0] ?? '') : undefined;
    throw Refused.field(
      '',
      place === undefined ? 'is not UTF-8' : `is not valid JSON${place}`,
      'malformed_json',
    );
  }
}

export function assertStorable(input: unknown): void {
  const fault = firstFault(input, 1);
  if (fault) throw Refused.invalid([fault]);
}

function firstFault(value: unknown, depth: number): FieldError | undefined {
  if (typeof value !== 'object' || value === null) return faultOf(value);
  if (depth > MAX_JSON_DEPTH)
    return { path: '', message: `is nested more than ${MAX_JSON_DEPTH} levels deep` };

  for (const [key, member] of Object.entries(value)) {
    const fault = key === '__proto__' ? RESERVED : (faultOf(key) ?? firstFault(member, depth + 1));
    if (!fault) continue;
    const name = key.slice(0, 80).toWellFormed();
    return { path: fault.path ? `${name}.${fault.path}` : name, message: fault.message };
  }
  return undefined;
}

const RESERVED = { path: '', message: 'is a reserved name' };

function faultOf(value: unknown): FieldError | undefined {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return { path: '', message: 'is too large a number to keep exactly' };
  }
  if (typeof value !== 'string') return undefined;
  if (value.includes('\0')) return { path: '', message: 'holds a NUL character' };
  return value.isWellFormed()
    ? undefined
    : { path: '', message: 'holds half of a surrogate pair, which is not text' };
}
