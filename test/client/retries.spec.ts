import { MusterError, MusterUnreachable } from '@muster/client';
import { eventually, times } from '../support/services';
import { answerWith, cutAfter, holdReply, loseReply, stallAfter, useProxiedClient } from './proxy';

const rig = useProxiedClient();
const SCOUT = { body: { name: 'scout', title: 'Scout' } };
const keys = () => rig.proxy.requests.map(({ headers }) => headers['idempotency-key']);

it.each([
  ['is lost', loseReply],
  ['breaks off in its body', cutAfter(20)],
  ['never comes', holdReply],
  ['stalls in its body', stallAfter(20)],
  ["is a proxy's 502", answerWith(502)],
])('creates one agent when the reply %s', async (_, fault) => {
  rig.proxy.faults = [fault];
  const agent = await rig.connect({ timeoutMs: 2_000 }).createAgent(SCOUT);
  expect(await rig.admin.list('agents')).toMatchObject([{ id: agent.id, version: 1 }]);
  expect(keys().length).toBeGreaterThan(1);
  expect([...new Set(keys())]).toEqual([expect.any(String)]);
});

it('dispatches one run for each call, however many replies are lost', async () => {
  const { id } = await rig.admin.createAgent();
  rig.proxy.faults = [loseReply, loseReply];
  const runs = [await rig.client.dispatchRun({ id }), await rig.client.dispatchRun({ id })];
  const stored = await rig.admin.list(`agents/${id}/runs`);
  expect(stored.map((run) => run.id).sort()).toEqual(runs.map((run) => run.id).sort());
  expect([keys().length, new Set(keys()).size]).toEqual([4, 2]);
});

it('takes one hold for each call, however many replies are lost', async () => {
  const { id } = await rig.admin.createAgent();
  rig.proxy.faults = [loseReply, loseReply];
  const hold = () => rig.client.createHold({ id, runId: 'r', body: { cents: 1 } });
  const holds = [await hold(), await hold()];
  expect(await rig.admin.list(`agents/${id}/holds`)).toMatchObject(holds.map((each) => ({ id: each.id })));
  expect(keys()).toEqual(Array(4).fill(undefined));
});

it("takes the caller's key, which outlives the client", async () => {
  const create = () => rig.connect().createAgent(SCOUT, { idempotencyKey: 'onboard-scout' });
  expect(await create()).toEqual(await create());
});

it('counts a repeated report once, and makes one version of a repeated edit', async () => {
  const { id } = await rig.admin.createAgent();
  rig.proxy.faults = [loseReply];
  const { budget } = await rig.client.reportRun({
    id,
    runId: 'r',
    body: { status: 'running', costCents: 7 },
  });
  rig.proxy.faults = [loseReply];
  const { version } = await rig.client.patchAgent({ id, body: { title: 'New' } });
  expect([budget.spentCents, version]).toEqual([7, 2]);
});

it('tells of the present state when a repeat finds its own first try done', async () => {
  const { id } = await rig.admin.createAgent();
  rig.proxy.faults = [loseReply];
  const edit = rig.client.patchAgent({ id, body: { title: 'New' } }, { ifMatch: 1 });
  await expect(edit).rejects.toMatchObject({ status: 412 });
  rig.proxy.faults = [loseReply];
  await expect(rig.client.deleteAgent({ id })).rejects.toMatchObject({ status: 404 });
});

it('issues one token when the reply is lost', async () => {
  const { id } = await rig.admin.createAgent();
  rig.proxy.faults = [loseReply];
  const issued = await rig.client.issueToken({ id });
  expect(await rig.admin.list(`agents/${id}/tokens`)).toMatchObject([{ id: issued.id }]);
});

describe('a POST that takes no key', () => {
  it.each([
    ['a lost reply', loseReply, MusterUnreachable, 'paused'],
    ['a reply that breaks off', cutAfter(5), MusterUnreachable, 'paused'],
    ['a 503', answerWith(503), MusterError, 'active'],
  ])('is not repeated after %s', async (_, fault, Failure, lifecycleStatus) => {
    const { id } = await rig.admin.createAgent();
    rig.proxy.faults = [fault];
    await expect(rig.client.pauseAgent({ id })).rejects.toThrow(Failure);
    expect(keys()).toEqual([undefined]);
    expect(await rig.admin.read(`agents/${id}`)).toMatchObject({ lifecycleStatus });
  });

  it('is repeated after a 429, which did nothing', async () => {
    const { id } = await rig.admin.createAgent();
    rig.proxy.faults = [answerWith(429, { 'retry-after': '0' })];
    expect(await rig.client.pauseAgent({ id })).toMatchObject({ lifecycleStatus: 'paused' });
  });
});

it('gives up after its retries, and names the server', async () => {
  rig.proxy.faults = times(3, () => loseReply);
  await expect(rig.connect({ retries: 1 }).getMe()).rejects.toMatchObject({
    name: 'MusterUnreachable',
    message: `No answer came from ${rig.proxy.url}.`,
    cause: expect.anything(),
  });
  expect(rig.proxy.requests).toHaveLength(2);
});

it('does not repeat a refusal, and gives its code and fields', async () => {
  await expect(rig.client.createAgent({ body: { name: 'scout' } })).rejects.toMatchObject({
    status: 400,
    code: 'invalid_request',
    errors: [{ path: 'title' }],
  });
  expect(rig.proxy.requests).toHaveLength(1);
});

it.each([
  ['for a reply', holdReply],
  ['to try again', answerWith(503, { 'retry-after': '10' })],
])("stops with the signal's reason while it waits %s", async (_, fault) => {
  const [stop, reason] = [new AbortController(), new Error('Enough.')];
  rig.proxy.faults = [fault];
  const call = rig.client.getMe({}, { signal: stop.signal });
  await eventually(() => expect(rig.proxy.requests).toHaveLength(1));
  stop.abort(reason);
  await expect(call).rejects.toBe(reason);
  expect(rig.proxy.requests).toHaveLength(1);
});
