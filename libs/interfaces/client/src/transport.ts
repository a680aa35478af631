import { MusterError, MusterUnreachable } from './errors';
import { ROUTES } from './generated/routes';
import { Position } from './position';
import { newIdempotencyKey, requestHeaders } from './request-headers';
import { baseUrl, requestUrl } from './request-url';
import { withRetries } from './retry';
import { RunWatchers } from './run-watchers';
import type { CallOptions, ClientOptions, OperationId } from './types';

interface Route {
  method: string;
  path: string;
  repeatable?: boolean;
  /** Its body names the request, so that a repeat has no further effect. */
  isNamed?: boolean;
  /** The response is not JSON. */
  isText?: boolean;
}

interface SendOptions extends CallOptions {
  /** Can only lower the client's `retries`. */
  retries?: number;
}

/** A response whose body has arrived whole. */
export interface Reply<Body = unknown> {
  status: number;
  headers: Headers;
  /** Parsed, if it is JSON. */
  body: Body;
}

type ReadResponse<T> = (response: Response) => Promise<T>;

/** A `callId` makes a hold safe to retry without an Idempotency-Key, which costs the server one more append. */
const NAMED_HOLD: Route = { ...ROUTES.createHold, repeatable: false, isNamed: true };

export class Transport {
  readonly url: string;
  readonly retries: number;
  readonly watchers = new RunWatchers();
  private readonly position = new Position();

  constructor(private readonly options: ClientOptions) {
    this.url = baseUrl(options.url);
    this.retries = options.retries ?? 4;
  }

  /** An attempt succeeds only once the whole body has arrived. */
  send<Body>(id: OperationId, input: object = {}, call: SendOptions = {}): Promise<Reply<Body>> {
    const isUnkeyedHold = id === 'createHold' && call.idempotencyKey === undefined;
    const [route, sent] = isUnkeyedHold ? [NAMED_HOLD, withCallId(input)] : [ROUTES[id], input];
    return this.watchers.observe(id, input, this.request(route, sent, call, readWhole<Body>));
  }

  /** Resolves when the headers arrive, leaving the body unread. */
  async open(id: OperationId, input: object = {}, call: SendOptions = {}): Promise<Response> {
    const response = await this.request(ROUTES[id], input, call, (unread) => Promise.resolve(unread));
    return new Response(response.body?.pipeThrough(new TransformStream(), { signal: call.signal }), response);
  }

  private request<T>(route: Route, input: object, call: SendOptions, read: ReadResponse<T>): Promise<T> {
    const { retries } = this;
    const idempotencyKey = route.repeatable ? (call.idempotencyKey ?? newIdempotencyKey()) : undefined;
    const request = (position?: string): Promise<T> =>
      withRetries(() => this.attempt(route, input, { ...call, idempotencyKey }, position, read), {
        retries: Math.min(call.retries ?? retries, retries),
        isSafe: route.method !== 'post' || idempotencyKey !== undefined || route.isNamed === true,
        signal: call.signal,
      });
    const position = this.position.latest;
    return request(position).catch((error: unknown) => {
      const code = position !== undefined && error instanceof MusterError && error.code;
      if (code === 'foreign_position' || code === 'position_not_reached') this.position.forget(position);
      // A moved log has all earlier writes, so retry without the position. A restored one may not, so throw.
      if (code === 'foreign_position') return request();
      throw error;
    });
  }

  private async attempt<T>(
    route: Route,
    { body, ...parameters }: { body?: unknown },
    call: SendOptions,
    position: string | undefined,
    read: ReadResponse<T>,
  ): Promise<T> {
    const { timeoutMs = 30_000 } = this.options;
    const [url, json] = [requestUrl(this.url, route.path, parameters), JSON.stringify(body)];
    const headers = await requestHeaders(this.options, call, position);
    if (body !== undefined && !headers.has('content-type')) headers.set('content-type', 'application/json');

    // Not `AbortSignal.timeout`, which would also cut off a body that the caller is still reading.
    const timeout = new AbortController();
    const timer = setTimeout(
      () => timeout.abort(new DOMException('The request timed out.', 'TimeoutError')),
      timeoutMs,
    );
    const signal = call.signal ? AbortSignal.any([call.signal, timeout.signal]) : timeout.signal;
    try {
      // Following a redirect would turn a POST into a GET, which succeeds.
      const response = await fetch(url, {
        method: route.method.toUpperCase(),
        headers,
        body: json,
        signal,
        redirect: 'manual',
      });
      if (!isExpectedResponse(route, response)) throw await MusterError.of(response);
      this.position.advance(response.headers.get('x-position'));
      return await read(response);
    } catch (error) {
      call.signal?.throwIfAborted();
      throw error instanceof MusterError ? error : new MusterUnreachable(this.url, error);
    } finally {
      clearTimeout(timer);
    }
  }
}

function withCallId({ body, ...parameters }: { body?: { callId?: string } }): object {
  return { ...parameters, body: { ...body, callId: body?.callId ?? newIdempotencyKey() } };
}

async function readWhole<Body>(response: Response): Promise<Reply<Body>> {
  const { status, headers } = response;
  // Not `response.text()`, which drops the byte-order mark of an exported file.
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await response.arrayBuffer());
  return { status, headers, body: (text !== '' && isJson(response) ? JSON.parse(text) : text) as Body };
}

function isJson(response: Response): boolean {
  return response.headers.get('content-type')?.startsWith('application/json') ?? false;
}

/** A wrong URL, or a proxy's sign-in page, answers 200 too. */
function isExpectedResponse({ isText }: Route, response: Response): boolean {
  if (response.status === 204 || response.status === 304) return true;
  if (!response.ok) return false;
  return isText ? !response.headers.get('content-type')?.startsWith('text/html') : isJson(response);
}
