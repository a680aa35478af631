import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Resolver } from '@muster/webhooks';
import { HTTP } from 'cloudevents';
import { Webhook } from 'standardwebhooks';
import { badField, ok, refusal } from '../support/api';
import { readFeed } from '../support/feed';
import { moved } from '../support/move';
import { TestMuster, useMuster } from '../support/muster';
import { eventually, newInstallation, newMongoUrl } from '../support/services';

// Every address in this file is on loopback, so a broken guard would reach nothing but these receivers.
const muster = useMuster({ MUSTER_WEBHOOK_ALLOW: 'allowed.test' });
const servers = [];
let admin;

beforeAll(() => {
  jest.spyOn(Resolver.prototype, 'resolve').mockResolvedValue([{ address: '127.0.0.1', family: 4 }]);
});

beforeEach(async () => {
  admin = await muster.workspace();
});

afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** Answers with its `status`, or never while that is null. */
async function receiver(status = 204, headers = {}) {
  const endpoint = { status, requests: [], taken: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    endpoint.requests.push({ headers: request.headers, body });
    if (endpoint.status === null) return;
    if (endpoint.status < 300) endpoint.taken.push(JSON.parse(body));
    response.writeHead(endpoint.status, headers).end();
  });
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');
  const { port } = server.address();
  return Object.assign(endpoint, { port, url: `http://allowed.test:${port}/hook` });
}

const subscribe = (api, { url }, fields) => ok(api.post('webhooks', { url, ...fields }));
const attempts = async (api, { id }) => (await api.list(`webhooks/${id}/deliveries`)).reverse();
const hasTaken = (endpoint, agents) =>
  eventually(() => expect(endpoint.taken.map(({ subject }) => subject)).toEqual(agents.map(({ id }) => id)));
const hasFailed = (api, webhook, count = 1) =>
  eventually(async () =>
    expect((await api.read(`webhooks/${webhook.id}`)).delivery.failures).toBeGreaterThanOrEqual(count),
  );

it("delivers the feed's events in order, as the standardwebhooks and cloudevents packages expect", async () => {
  await admin.createAgent();
  const endpoint = await receiver();
  const { secret } = await subscribe(admin, endpoint);
  await admin.createAgent({ visibility: 'private' });
  const agent = await admin.createAgent({ persona: '한국어 "quoted"' });
  await admin.report(agent, 'r1', { costCents: 1 });
  await hasTaken(endpoint, [agent, agent]);

  expect(endpoint.taken).toEqual(await readFeed(admin, { agentId: agent.id }));
  for (const { headers, body } of endpoint.requests) {
    const event = new Webhook(secret).verify(body, headers);
    expect(HTTP.toEvent({ headers, body })).toMatchObject({ id: headers['webhook-id'], data: event.data });
  }
  const everything = [await muster.events(), muster.logLines, await admin.list('webhooks')];
  expect(JSON.stringify(everything)).not.toContain(secret.slice('whsec_'.length));
});

it('retries with back-off under the same id, and lets nothing overtake', async () => {
  const endpoint = await receiver(500);
  const webhook = await subscribe(admin, endpoint);
  const agents = [await admin.createAgent(), await admin.createAgent()];
  await hasFailed(admin, webhook, 2);
  endpoint.status = 200;
  muster.clock.advance(60_000);
  await hasTaken(endpoint, agents);

  const [first, second] = await attempts(admin, webhook);
  expect([first, second]).toMatchObject(
    [1, 2].map((attempt) => ({ attempt, status: 500, delivered: false })),
  );
  expect(
    [first, second].map(({ time, retryAt }) => Math.round((Date.parse(retryAt) - Date.parse(time)) / 1000)),
  ).toEqual([1, 2]);
  expect(second.time >= first.retryAt).toBe(true);
  expect(new Set(endpoint.requests.slice(0, -1).map(({ headers }) => headers['webhook-id']))).toEqual(
    new Set([first.eventId]),
  );
});

it('lets no dead endpoint delay another, or its own deletion', async () => {
  const [dead, alive] = [await receiver(null), await receiver()];
  const stuck = await subscribe(admin, dead);
  await subscribe(admin, alive);
  await hasTaken(alive, [await admin.createAgent(), await admin.createAgent()]);
  await eventually(() => expect(dead.requests).toHaveLength(1));
  expect(await attempts(admin, stuck)).toEqual([]);
  await ok(admin.delete(`webhooks/${stuck.id}`));
  expect(await admin.get(`webhooks/${stuck.id}`)).toMatchObject(refusal(404, 'webhook_not_found'));
  expect((await muster.events()).findLast(({ stream }) => stream.endsWith(`:webhook:${stuck.id}`)).type).toBe(
    'SecretErased',
  );
});

it('waits while disabled, filters, replays from a cursor, and signs with a new secret', async () => {
  const endpoint = await receiver();
  const { id } = await subscribe(admin, endpoint, { enabled: false, types: ['AgentCreated'] });
  const [first, second] = [await admin.createAgent(), await admin.createAgent()];
  await admin.report(first, 'r1', {});
  expect(endpoint.requests).toEqual([]);
  await ok(admin.put(`webhooks/${id}`, { ...(await admin.read(`webhooks/${id}`)), enabled: true }));
  await hasTaken(endpoint, [first, second]);
  await eventually(async () => expect(await attempts(admin, { id })).toHaveLength(2));
  expect(await admin.list('audit?type=WebhookEdited')).toMatchObject([
    { before: { enabled: false }, after: { enabled: true } },
  ]);

  const { secret } = await ok(admin.post(`webhooks/${id}/rotate-secret`));
  await ok(admin.post(`webhooks/${id}/replay`, { after: endpoint.taken[0].cursor }));
  await hasTaken(endpoint, [first, second, second]);
  const { headers, body } = endpoint.requests.at(-1);
  expect(new Webhook(secret).verify(body, headers)).toEqual(endpoint.taken[1]);
});

it('goes on where it was after a restart without MongoDB, and after a move to another store', async () => {
  let own = await new TestMuster(newInstallation({ MUSTER_WEBHOOK_ALLOW: '127.0.0.0/8' })).start();
  try {
    const [owner, endpoint] = [await own.workspace(), await receiver()];
    const webhook = await subscribe(owner, { url: `http://127.0.0.1:${endpoint.port}` });
    const agents = [await owner.createAgent()];
    for (const interrupt of [
      () => own.start({ MONGODB_URL: newMongoUrl() }),
      () => moved(own, { PORT: own.env.PORT }),
    ]) {
      await hasTaken(endpoint, agents);
      endpoint.status = 503;
      agents.push(await eventually(() => owner.createAgent()));
      await hasFailed(owner, webhook);
      await own.stop();
      endpoint.status = 204;
      own = await interrupt();
    }
    await hasTaken(endpoint, agents);
  } finally {
    await own.stop();
  }
});

describe('the address guard', () => {
  it('refuses a name by the address that it has when it is connected to', async () => {
    const endpoint = await receiver();
    const webhook = await subscribe(admin, { url: `http://public.test:${endpoint.port}` });
    await admin.createAgent();
    await hasFailed(admin, webhook);
    expect((await attempts(admin, webhook))[0]).toMatchObject({
      status: null,
      error: expect.stringContaining('MUSTER_WEBHOOK_ALLOW'),
    });
    expect(endpoint.requests).toEqual([]);
  });

  it('follows no redirect', async () => {
    const target = await receiver();
    const webhook = await subscribe(admin, await receiver(307, { location: target.url }));
    await admin.createAgent();
    await hasFailed(admin, webhook);
    expect((await attempts(admin, webhook))[0]).toMatchObject({ status: 307, delivered: false });
    expect(target.requests).toEqual([]);
  });
});

it.each([
  ...['127.0.0.1', '2130706433', '0x7f.1', '[::1]', '[::ffff:127.0.0.1]', 'user:password@allowed.test'].map(
    (host) => ['url', { url: `http://${host}/` }],
  ),
  ['url', { url: 'ftp://allowed.test/' }],
  ['url', { url: 'allowed.test' }],
  ['types', { types: ['AgentTokenIssued'] }],
  ['after', { after: 'nonsense' }],
])('names %s in %j, and stores nothing', async (field, fields) => {
  const answer = await admin.post('webhooks', { url: 'http://allowed.test/', enabled: false, ...fields });
  expect(answer).toMatchObject(badField(field));
  const own = (await muster.events()).filter(({ metadata }) => metadata.workspaceId === admin.workspaceId);
  expect(own.map(({ type }) => type)).toEqual(['WorkspaceCreated', 'MemberSet']);
});
