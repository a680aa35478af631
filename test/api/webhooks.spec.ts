import { DnsResolver } from '@muster/webhooks';
import { HTTP } from 'cloudevents';
import { Webhook } from 'standardwebhooks';
import { badField, ok, refusal } from '../support/api';
import { readFeed } from '../support/feed';
import { moved } from '../support/move';
import { TestMuster, useMuster } from '../support/muster';
import { receiver as loopbackReceiver } from '../support/receiver';
import { eventually, newInstallation, newMongoUrl } from '../support/services';

// Every address in this file is on loopback, so a broken guard would reach nothing but these receivers.
const muster = useMuster({ MUSTER_WEBHOOK_ALLOW: 'allowed.test' });
let admin;

beforeAll(() => {
  jest.spyOn(DnsResolver.prototype, 'resolve').mockResolvedValue([{ address: '127.0.0.1', family: 4 }]);
});

beforeEach(async () => {
  admin = await muster.workspace();
});

const receiver = (status, headers) => loopbackReceiver(status, headers, 'allowed.test');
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
  expect([first, second]).toMatchObject([1, 2].map((attempt) => ({ attempt, status: 500, delivered: false })));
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
  expect((await muster.events()).findLast(({ stream }) => stream.includes(`:webhook:${stuck.id}`)).type).toBe(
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

describe('a rotated secret', () => {
  const signers = ({ headers, body }, secrets) =>
    secrets.map((secret) => {
      const signature = new Webhook(secret).sign(
        headers['webhook-id'],
        new Date(headers['webhook-timestamp'] * 1000),
        body,
      );
      return headers['webhook-signature'].split(' ').includes(signature);
    });

  async function nextDelivery(endpoint) {
    const { id } = await admin.createAgent();
    await eventually(() => expect(endpoint.taken.at(-1)?.subject).toBe(id));
    return endpoint.requests.at(-1);
  }

  it('signs beside the new one for a day, and is then erased', async () => {
    const endpoint = await receiver();
    const { id, secret: old } = await subscribe(admin, endpoint);
    const rotate = () => ok(admin.post(`webhooks/${id}/rotate-secret`, {}, { 'idempotency-key': 'k' }));
    const [{ secret }, repeated] = [await rotate(), await rotate()];
    expect(repeated.secret).toBe(secret);
    expect(signers(await nextDelivery(endpoint), [secret, old])).toEqual([true, true]);

    muster.clock.advance(25 * 3_600_000);
    expect(signers(await nextDelivery(endpoint), [secret, old])).toEqual([true, false]);
    await eventually(async () =>
      expect(
        (await muster.events()).filter(({ stream, type }) => stream.includes(id) && type === 'SecretErased'),
      ).toHaveLength(1),
    );
  });

  it('stops at once when it has leaked', async () => {
    const endpoint = await receiver();
    const { id, secret: old } = await subscribe(admin, endpoint);
    const { secret } = await ok(admin.post(`webhooks/${id}/rotate-secret`, { overlapSeconds: 0 }));
    expect(signers(await nextDelivery(endpoint), [secret, old])).toEqual([true, false]);
  });
});

it.each([
  [500, /no event for 3 days/],
  [410, /410 Gone/],
])(
  'turns off an endpoint that keeps answering %d, and keeps its events for when it is back',
  async (status, reason) => {
    const endpoint = await receiver(status);
    const { id } = await subscribe(admin, endpoint);
    const agents = [await admin.createAgent(), await admin.createAgent()];
    await eventually(async () => {
      muster.clock.advance(6 * 3_600_000);
      expect(await admin.read(`webhooks/${id}`)).toMatchObject({
        enabled: false,
        disabledReason: expect.stringMatching(reason),
      });
    });
    expect(await admin.list('audit?type=WebhookEdited')).toMatchObject([
      { actor: { kind: 'system' }, summary: expect.stringMatching(reason) },
    ]);

    endpoint.status = 204;
    expect(await ok(admin.patch(`webhooks/${id}`, { enabled: true }))).toMatchObject({
      disabledReason: null,
    });
    await hasTaken(endpoint, agents);
  },
);

it('replays the whole history only when asked to by name', async () => {
  const earlier = await admin.createAgent();
  const endpoint = await receiver();
  const { id } = await subscribe(admin, endpoint);
  expect(await admin.post(`webhooks/${id}/replay`)).toMatchObject(badField('after'));
  await ok(admin.post(`webhooks/${id}/replay`, { after: 'start' }));
  await hasTaken(endpoint, [earlier]);
});

it('goes on where it was after a restart without MongoDB, and after a move to another store', async () => {
  let own = await new TestMuster(newInstallation({ MUSTER_WEBHOOK_ALLOW: '127.0.0.0/8' })).start();
  try {
    const [owner, endpoint] = [await own.workspace(), await receiver()];
    const webhook = await subscribe(owner, { url: `http://127.0.0.1:${endpoint.port}` }, { types: ['AgentCreated'] });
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
  ...['127.0.0.1', '2130706433', '0x7f.1', '[::1]', '[::ffff:127.0.0.1]', 'user:password@allowed.test'].map((host) => [
    'url',
    { url: `http://${host}/` },
  ]),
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
