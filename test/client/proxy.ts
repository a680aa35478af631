import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { connect } from '@muster/client';
import { useMuster } from '../support/muster';

// A fault takes one request's reply, and `forward`, which gives Muster's answer to that request.

async function pass(reply, forward, headers = {}) {
  const answer = await forward();
  await pipeline(answer, reply.writeHead(answer.statusCode, { ...answer.headers, ...headers }));
}

export const passWith = (headers) => (reply, forward) => pass(reply, forward, headers);

export async function loseReply(reply, forward) {
  await forward();
  reply.destroy();
}

export const holdReply = (_, forward) => forward();

/** Passes on that many bytes of the body, and then goes silent. */
export const stallAfter = (bytes) => async (reply, forward) => {
  const answer = await forward();
  reply.writeHead(answer.statusCode, answer.headers);
  for await (const chunk of answer) {
    await new Promise((written) => reply.write(chunk.subarray(0, bytes), written));
    if ((bytes -= chunk.length) <= 0) return;
  }
};

export const cutAfter = (bytes) => async (reply, forward) => {
  await stallAfter(bytes)(reply, forward);
  reply.socket.end();
};

/** Muster never sees the request. */
export const answerWith = (status, headers) => (reply) =>
  reply.writeHead(status, { 'content-type': 'text/html', ...headers }).end('<h1>A proxy</h1>');

/** Stands before Muster on loopback, and deals each request the next of its faults. */
class FaultyProxy {
  faults = [];
  requests = [];
  open = new Set();

  constructor(public target) {}

  server = createServer((incoming, reply) => {
    const { method, url, headers } = incoming;
    const seen = { method, url, headers };
    this.requests.push(seen);
    this.open.add(reply.on('close', () => this.open.delete(reply)));
    const forward = async () => {
      const outgoing = incoming.pipe(request(this.target + url, { method, headers, agent: false }));
      reply.on('close', () => outgoing.destroy());
      const [answer] = await once(
        outgoing.on('error', () => reply.destroy()),
        'response',
      );
      seen.status = answer.statusCode;
      return answer.on('error', () => {});
    };
    Promise.resolve((this.faults.shift() ?? pass)(reply, forward)).catch(() => reply.destroy());
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  cut() {
    this.server.closeAllConnections();
  }

  stop() {
    this.server.close();
    this.cut();
  }
}

/** For each test a workspace, its `admin` who calls Muster directly, and a `client` that goes by the `proxy`. */
export function useProxiedClient() {
  const rig = { muster: useMuster() };
  beforeEach(async () => {
    rig.admin = await rig.muster.workspace();
    rig.proxy = await new FaultyProxy(rig.muster.url).start();
    rig.token = rig.admin.headers.authorization.replace('Bearer ', '');
    rig.connect = (options) =>
      connect({ url: rig.proxy.url, token: rig.token, workspace: rig.admin.workspaceId, ...options });
    rig.client = rig.connect();
  });
  afterEach(() => rig.proxy.stop());
  return rig;
}
