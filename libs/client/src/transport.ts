import ky, { HTTPError, type RetryOptions } from 'ky';
import { MusterError, MusterUnreachable } from './errors';
import { ROUTES } from './generated/routes';
import { Position } from './position';
import { requestUrl } from './request-url';
import type { CallOptions, OperationId } from './types';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`. */
  url: string;
  /** An access token or an agent's token. A function is asked before each call, so that it can renew one. */
  token?: string | (() => string | Promise<string>);
  /** May be left out by a member of exactly one workspace. */
  workspace?: string;
  /** How often a call is tried again; 4 by default. */
  retries?: number;
  /** How long each try waits for its answer to begin; 30,000 by default. */
  timeoutMs?: number;
  headers?: Record<string, string>;
}

interface Route {
  method: string;
  path: string;
  repeatable?: boolean;
}

export const PASSING_STATUSES = [429, 502, 503, 504];

/** Sends one call, and tries it again where that is safe. */
export class Transport {
  private readonly position = new Position();

  constructor(private readonly options: ClientOptions) {}

  async send(id: OperationId, input: object = {}, call: CallOptions = {}): Promise<Response> {
    const route: Route = ROUTES[id];
    const idempotencyKey = route.repeatable ? (call.idempotencyKey ?? crypto.randomUUID()) : undefined;
    const request = (): Promise<Response> => this.request(route, input, { ...call, idempotencyKey });
    return request().catch((error: unknown) => {
      const code = error instanceof MusterError && error.code;
      // The log has moved, with all that was written to it.
      if (code === 'foreign_position' && this.position.forget()) return request();
      // A restore may have lost the write. This call says so, and the next ones go on without it.
      if (code === 'position_not_reached') this.position.forget();
      throw error;
    });
  }

  private async request(route: Route, input: { body?: unknown }, call: CallOptions): Promise<Response> {
    const { url, retries = 4, timeoutMs = 30_000 } = this.options;
    const { body, ...parameters } = input;
    const pending = ky(requestUrl(url, route.path, parameters), {
      method: route.method,
      json: body,
      headers: await this.headersOf(call),
      signal: call.signal,
      timeout: timeoutMs,
      retry: retryOf(route, retries),
      throwHttpErrors: (status) => status !== 304,
    });
    const response = await pending.catch(async (error: unknown) => {
      call.signal?.throwIfAborted();
      throw error instanceof HTTPError
        ? await MusterError.of(error.response)
        : new MusterUnreachable(url, error);
    });
    this.position.advance(response.headers.get('x-position'));
    return response;
  }

  private async headersOf(call: CallOptions): Promise<Record<string, string | undefined>> {
    const { token, workspace, headers } = this.options;
    const bearer = typeof token === 'function' ? await token() : token;
    return {
      authorization: bearer && `Bearer ${bearer}`,
      'x-workspace-id': workspace,
      'idempotency-key': call.idempotencyKey,
      'if-match': call.ifMatch === undefined ? undefined : `"${call.ifMatch}"`,
      'x-change-message': call.message && encodeURIComponent(call.message),
      ...this.position.headers,
      ...headers,
      ...call.headers,
    };
  }
}

/** A POST that takes no key, such as the issuing of a token, is repeated only if it certainly did nothing. */
function retryOf({ method, repeatable }: Route, limit: number): RetryOptions {
  const isSafe = method !== 'post' || repeatable;
  return {
    limit,
    methods: [method],
    statusCodes: PASSING_STATUSES,
    retryOnTimeout: true,
    maxRetryAfter: 10_000,
    backoffLimit: 5_000,
    jitter: (delay) => delay * (0.5 + Math.random()),
    shouldRetry: ({ error }) =>
      isSafe || (error instanceof HTTPError && error.response.status === 429) ? undefined : false,
  };
}
