import { Api, ok, refusal } from '../support/api';
import { useMuster } from '../support/muster';
import { statusesOf, times, unique } from '../support/services';

const muster = useMuster();
let admin, agent, operations;

beforeAll(async () => {
  const { paths } = await new Api(muster.url).read('/openapi.json');
  operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters, responses }]) => ({
      route: `${method.toUpperCase()} ${path}`,
      headers: parameters.map(({ name }) => name),
      creates: '201' in responses,
    })),
  );
});

beforeEach(async () => {
  admin = await muster.workspace();
  agent = await admin.createAgent();
});

const lacking = (header, applies) =>
  operations.filter((each) => applies(each) && !each.headers.includes(header)).map(({ route }) => route);

it('takes Idempotency-Key on every POST that creates something', () => {
  expect(lacking('Idempotency-Key', ({ route, creates }) => creates && route.startsWith('POST'))).toEqual([]);
});

it('takes If-Match on every admin route that changes or deletes something with a version', () => {
  expect(lacking('If-Match', ({ route }) => /^(PUT|PATCH|DELETE) \/v1\/admin/.test(route)).sort()).toEqual([
    'DELETE /v1/admin/agents/{id}/tokens/{tokenId}',
    'DELETE /v1/admin/emergency-stop',
    'DELETE /v1/admin/projections/{name}/rebuild',
  ]);
});

const THINGS = {
  skills: [{ name: 'git', description: 'Commits.' }, { description: 'Pushes.' }],
  models: [{ adapterId: 'acme', modelId: 'large' }, { contextSize: 1000 }],
  'runtime-profiles': [{ name: 'cli', protocolFamily: 'cli', command: 'run' }, { command: 'walk' }],
  'budget-policies': [{ name: 'team', monthlyBudgetCents: 100 }, { monthlyBudgetCents: 200 }],
  guardrails: [{ level: 'workspace', actionClass: 'gitPush', decision: 'deny' }, { decision: 'allow' }],
  webhooks: [{ url: 'https://receiver.invalid/', enabled: false }, { description: 'Billing' }],
};

async function expectIfMatch(method, path, read, change) {
  const stale = `"${read.version}"`;
  const racing = await Promise.all(
    times(2, () => admin.send(method, path, { ...read, ...change }, { 'if-match': stale })),
  );
  expect(statusesOf(racing)).toEqual([200, 412]);
  const { headers, body } = racing.find(({ status }) => status === 200);
  expect([headers.get('etag'), body.version > read.version]).toEqual([`"${body.version}"`, true]);
  return { stale, fresh: headers.get('etag') };
}

it.each(Object.entries(THINGS))('holds a change of %s to If-Match', async (list, [fields, change]) => {
  const path = `${list}/${(await ok(admin.post(list, fields))).id}`;
  const { headers, body } = await admin.get(path);
  expect(headers.get('etag')).toBe(`"${body.version}"`);
  const { stale, fresh } = await expectIfMatch('PUT', path, body, change);
  expect(await admin.delete(path, { 'if-match': stale })).toMatchObject(refusal(412, 'version_mismatch'));
  await ok(admin.delete(path, { 'if-match': fresh }));
});

it("holds a change of the workspace's settings, or of a member, to If-Match", async () => {
  const path = `workspaces/${admin.workspaceId}`;
  const workspace = await admin.read(path);
  const member = await ok(admin.put(`${path}/members/ada`, { kind: 'human', roles: ['editor'] }));
  await expectIfMatch('PATCH', path, workspace, { name: 'Renamed' });
  const { stale } = await expectIfMatch('PUT', `${path}/members/ada`, member, { roles: ['auditor'] });
  expect(await admin.delete(`${path}/members/ada`, { 'if-match': stale })).toMatchObject({ status: 412 });
});

it.each([
  ...Object.entries(THINGS).map(([list, [fields]]) => [list, fields]),
  ['agents/{id}/tokens', { name: 'ci' }],
  ['audit/seals', undefined],
  ['workspaces', { id: unique('ws'), name: 'Second' }],
])('creates once, with one answer, for one Idempotency-Key on %s', async (template, fields) => {
  const send = (body = fields) => admin.post(template.replace('{id}', agent.id), body, { 'idempotency-key': 'k' });
  // The restart's own seal is by Muster.
  const entries = async () => (await admin.list('audit')).filter(({ actor }) => actor.kind !== 'system').length;
  const before = await entries();
  const [first, ...repeats] = [...(await Promise.all([send(), send()])), await muster.restart().then(() => send())];

  expect(first.status).toBe(201);
  expect(repeats.map(({ status, body }) => [status, body])).toEqual(times(2, () => [201, first.body]));
  expect((await entries()) - before).toBe(template === 'workspaces' ? 0 : 1);
  if (fields?.name)
    expect(await send({ ...fields, name: 'other' })).toMatchObject(refusal(409, 'idempotency_key_reused'));
});

it('does not show a revoked token again as if it worked', async () => {
  const issue = () => admin.post(`agents/${agent.id}/tokens`, {}, { 'idempotency-key': 'k' });
  await ok(admin.delete(`agents/${agent.id}/tokens/${(await ok(issue())).id}`));
  expect(await issue()).toMatchObject(refusal(409, 'secret_not_repeatable'));
});

it('issues a token that works, and stores neither it nor the key', async () => {
  const { token } = await ok(
    admin.post(`agents/${agent.id}/tokens`, {}, { 'idempotency-key': 'only-the-caller-knows' }),
  );
  await admin.bearing(token).read(`/v1/agents/${agent.id}/prompt`);
  expect(JSON.stringify(await muster.events())).not.toMatch(new RegExp(`only-the-caller-knows|${token.split('.')[1]}`));
});
