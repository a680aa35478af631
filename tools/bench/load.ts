import autocannon from 'autocannon';
import { statsOf, type Stats } from './stats';

export const CONNECTIONS = 32;

export interface Call {
  method: 'GET' | 'PUT' | 'PATCH' | 'POST';
  path: string;
  body?: object;
  /** Gets the body of the answer, if the call came from a function. */
  onAnswer?: (body: string) => void;
}

export interface Target {
  url: string;
  token: string;
  /** Waits for background work that the requests caused. */
  settle?: () => Promise<void>;
}

/** A list is split among the connections, which loop over it. A function builds each call, which costs more. */
export type Calls = Call[] | (() => Call);

export type LoadLimit = ({ seconds: number } | { calls: number }) & {
  connections?: number;
  /** Called for each 503. If set, a 503 does not fail the benchmark. */
  onShed?: () => void;
};

/** Fails on any error response, because errors are fast and would inflate the results. */
export async function load({ url, token, settle }: Target, calls: Calls, limit: LoadLimit): Promise<Stats> {
  const requestOf = ({ method, path, body }: Call): autocannon.Request => ({
    method,
    path,
    // New headers for each request, or a GET would keep the Content-Length of the previous one.
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const connections = Math.min(limit.connections ?? CONNECTIONS, 'calls' in limit ? limit.calls : Infinity);
  let opened = 0;
  // An error thrown inside autocannon would end the process, and leave its servers running.
  let failure: Error | undefined;
  const check = (call: Call | undefined, body: string): void => {
    try {
      call?.onAnswer?.(body);
    } catch (error) {
      failure ??= error as Error;
    }
  };
  const requestsOfNext = (): autocannon.Request[] => {
    if (!Array.isArray(calls)) {
      let sent: Call | undefined;
      return [
        {
          setupRequest: (request) => ({ ...request, ...requestOf((sent = calls())) }),
          onResponse: (_status, body) => check(sent, body),
        },
      ];
    }
    const own = opened++;
    return calls.filter((_, index) => index % connections === own).map(requestOf);
  };
  const options: autocannon.Options = {
    url,
    connections,
    setupClient: (client) => client.setRequests(requestsOfNext()),
    timeout: 60,
    sampleInt: 20,
    ...('calls' in limit ? { amount: limit.calls } : { duration: limit.seconds }),
  };
  const latencies: number[] = [];
  let [first, last, shed] = [Infinity, 0, 0];
  const result = await new Promise<autocannon.Result>((resolve, reject) => {
    const run = autocannon(options, (error: Error | null, done) => (error ? reject(error) : resolve(done)));
    run.on('response', (_client, status, _bytes, ms) => {
      if (status === 503 && limit.onShed) {
        shed++;
        limit.onShed();
        return;
      }
      last = performance.now();
      if (latencies.push(ms) === 1) first = last - ms;
    });
  });
  if (result.non2xx + result.errors > shed)
    throw new Error(`${url}: ${result.errors} errors, and these statuses: ${JSON.stringify(result.statusCodeStats)}`);
  if (failure) throw failure;
  await settle?.();
  return statsOf(latencies, (settle ? performance.now() : last) - first);
}
