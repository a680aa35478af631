import { badField, ok } from '../support/api';
import { useMuster } from '../support/muster';
import { times } from '../support/services';

const muster = useMuster();
let admin, scout;

beforeEach(async () => {
  admin = await muster.workspace();
  scout = await admin.createAgent({ name: 'scout' });
});

const send = (reports, api = admin) => api.post('/v1/run-reports', { reports });
const results = async (reports, api) => (await ok(send(reports, api))).items;
const on = ({ id }, runId, report) => ({ agentId: id, runId, status: 'running', ...report });
const spentBy = async ({ id }) => (await admin.read(`agents/${id}/budget`)).spentCents;

it('stores 500 reports of 50 agents with one append for each agent, and counts a repeated batch once', async () => {
  const agents = await Promise.all(times(50, () => admin.createAgent()));
  const reports = times(500, (index) => on(agents[index % 50], `r${index}`, { costCents: 1 }));
  const appends = jest.spyOn(muster.platform.log, 'append');
  const stored = { status: 200, directive: expect.objectContaining({ action: 'continue' }), warnings: [] };

  expect(await results(reports)).toEqual(Array(500).fill(stored));
  expect(appends.mock.calls.filter(([{ stream }]) => stream.startsWith('activity-'))).toHaveLength(50);
  appends.mockRestore();
  expect(await results(reports)).toEqual(Array(500).fill(stored));
  const presence = (await admin.list('presence')).filter(({ agentId }) => agentId !== scout.id);
  expect(presence).toMatchObject(Array(50).fill({ spentCents: 10, runningCount: 10 }));
});

it('leaves the same runs and history as the same reports sent one by one', async () => {
  const twin = await admin.createAgent();
  const steps = [
    ['a', { status: 'pending' }],
    ['a', { status: 'running', costCents: 2, tags: { customer: 'acme' } }],
    ['b', { status: 'running', inputTokens: 5 }],
    ['a', { status: 'completed', costCents: 3 }],
    ['a', { status: 'running', costCents: 1 }],
    ['b', { status: 'error', error: 'No.' }],
  ];
  const singles = [];
  for (const [runId, report] of steps) singles.push(await admin.put(`/v1/agents/${twin.id}/runs/${runId}`, report));
  const batched = await results(steps.map(([runId, report]) => on(scout, runId, report)));

  const outcome = ({ status, code, warnings }) => ({ status, code, warnings });
  expect(batched.map(outcome)).toEqual(singles.map(({ status, body }) => outcome({ ...body, status })));
  const runsOf = async ({ id }) =>
    (await admin.list(`agents/${id}/runs`)).map(({ id, status, costCents, inputTokens, tags, error }) => [
      ...[id, status, costCents, inputTokens, tags, error],
    ]);
  expect(await runsOf(scout)).toEqual(await runsOf(twin));
  expect(await admin.history(`agentId=${scout.id}`)).toEqual(await admin.history(`agentId=${twin.id}`));
});

it('answers each report by itself, in order, and stores the good ones', async () => {
  expect(
    await results([
      on(scout, 'first', { costCents: 1 }),
      on({ id: 'nobody' }, 'r'),
      on(scout, 'r', { status: 'asleep', colour: 'red' }),
      null,
      on(scout, 'r', { error: 'a\ud800' }),
      on({ id: '@Scout' }, 'last', { costCents: 2, version: 9 }),
    ]),
  ).toMatchObject([
    { status: 200 },
    { status: 404, code: 'agent_not_found' },
    { status: 400, errors: [{ path: 'colour' }, { path: 'status' }] },
    { status: 400, detail: 'The item must be an object.' },
    { status: 400 },
    { status: 200, warnings: [expect.stringContaining('9')] },
  ]);
  expect((await admin.list(`agents/${scout.id}/runs`)).map(({ id }) => id)).toEqual(['last', 'first']);
  expect(await spentBy(scout)).toBe(3);
});

it('refuses more than 500 reports as a whole', async () => {
  expect(await send(times(501, (index) => on(scout, `r${index}`, { costCents: 1 })))).toMatchObject(
    badField('reports'),
  );
  expect(await send('many')).toMatchObject(badField('reports'));
  expect(await spentBy(scout)).toBe(0);
});

it('tells every run of an agent to stop once the batch has spent its budget, and no other', async () => {
  const capped = await admin.createAgent({ monthlyBudgetCents: 10 });
  const reports = [on(capped, 'a', { costCents: 6 }), on(scout, 'a'), on(capped, 'b', { costCents: 6 })];
  expect((await results(reports)).map(({ directive }) => directive.action)).toEqual(['stop', 'continue', 'stop']);
});

it("lets an agent's token report only for that agent", async () => {
  const other = await admin.createAgent();
  const reports = [on(scout, 'r', { costCents: 1 }), on(other, 'r', { costCents: 1 })];
  const alone = await (await admin.asAgent(scout)).put(`/v1/agents/${other.id}/runs/r`, { status: 'running' });
  expect(await results(reports, await admin.asAgent(scout))).toMatchObject([
    { status: 200 },
    { status: alone.status, code: alone.body.code },
  ]);
  expect([await spentBy(scout), await spentBy(other)]).toEqual([1, 0]);
});

it("lets a run's token report only for that run", async () => {
  const { id, runToken } = await ok(admin.post(`/v1/agents/${scout.id}/runs`, {}));
  const reports = [on(scout, id, { costCents: 1 }), on(scout, 'another', { costCents: 5 })];
  expect(await results(reports, admin.bearing(runToken))).toMatchObject([
    { status: 200 },
    { status: 403, code: 'run_token_not_accepted' },
  ]);
  expect(await spentBy(scout)).toBe(1);
});

it('logs what a batch was forbidden, and audits it once for each agent and cause, under that agent', async () => {
  const other = await admin.createAgent({ name: 'other' });
  const { id, runToken } = await ok(admin.post(`/v1/agents/${scout.id}/runs`, {}));
  const reports = [on(scout, 'another'), on(scout, id), on({ id: '@other' }, id), on(scout, 'a-third')];
  await results(reports, admin.bearing(runToken));
  expect(await admin.list('audit?type=RequestRefused')).toMatchObject([
    { agentId: other.id, data: { status: 403, code: 'agent_token_not_accepted' } },
    { agentId: scout.id, data: { status: 403, code: 'run_token_not_accepted' } },
  ]);
  expect(muster.logLines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ msg: 'refused', route: '/v1/run-reports', code: 'run_token_not_accepted', items: 3 }),
  );
});

it("hides another workspace's agents", async () => {
  expect(await results([on(scout, 'r')], await muster.workspace())).toMatchObject([{ status: 404 }]);
});
