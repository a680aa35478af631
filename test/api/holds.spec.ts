import { ok, refusal } from '../support/api';
import { holdsPath, spendThroughHold, startTree } from '../support/holds';
import { useMuster } from '../support/muster';
import { newMongoUrl, times, unique } from '../support/services';

const muster = useMuster();
let admin, scout, itself;

beforeEach(async () => {
  muster.clock.set('2031-03-10T12:00:00Z');
  admin = await muster.workspace();
  scout = await admin.createAgent({ name: 'scout', monthlyBudgetCents: 100 });
  itself = await admin.asAgent(scout);
});

const hold = (body, runId = 'r', headers = {}) => itself.post(holdsPath(scout, runId), body, headers);
const settle = ({ id }, body, runId = 'r') => itself.put(`${holdsPath(scout, runId)}/${id}`, body);
const budget = () => itself.read('/v1/agents/@scout/budget');

it('spends a cap of 100 cents, and no more, on waves of 20 parallel calls', async () => {
  let spent = 0;
  const call = async (index) => {
    const { status, body } = await hold({ cents: 7 }, `r${index}`);
    if (status !== 201) return status;
    spent += 5;
    return (await settle(body, { costCents: 5 }, `r${index}`)).status;
  };
  while (!(await Promise.all(times(20, call))).every((status) => status === 402));
  expect([spent, await budget()]).toMatchObject([95, { spentCents: 95, heldCents: 0, hardStopped: false }]);
  expect((await spendThroughHold(itself, scout, 'r', 5)).budget).toMatchObject({ spentCents: 100, hardStopped: true });
});

it('says which cap is in the way, and whether waiting can help', async () => {
  await ok(admin.patch('agents/@scout', { dailyBudgetCents: 30 }));
  await spendThroughHold(itself, scout, 'r', 10);
  await ok(hold({ cents: 15 }));
  const day = { period: 'day', setBy: 'agent', capCents: 30, spentCents: 10, heldCents: 15, leftCents: 5 };
  const before = (await muster.events()).length;

  const waiting = await hold({ cents: 6 }, 'r', { 'idempotency-key': 'k' });
  expect([waiting, waiting.headers.get('retry-after')]).toMatchObject([
    { status: 429, body: { code: 'budget_held', ...day } },
    '1',
  ]);
  expect(await hold({ cents: 21 })).toMatchObject({ status: 402, body: { code: 'budget_exceeded', ...day } });
  expect(await muster.events()).toHaveLength(before);
  expect(await budget()).toMatchObject({ heldCents: 15, caps: [{ period: 'month', leftCents: 75 }, day] });
});

it('counts an open hold against the new day and month, and its settlement too', async () => {
  await ok(admin.patch('agents/@scout', { dailyBudgetCents: 30 }));
  muster.clock.set('2031-03-31T23:58:00Z');
  const open = await ok(hold({ cents: 30 }));
  muster.clock.set('2031-04-01T00:01:00Z');
  expect(await hold({ cents: 1 })).toMatchObject(refusal(429, 'budget_held'));
  expect((await ok(settle(open, { costCents: 29 }))).budget).toMatchObject({ month: '2031-04', spentCents: 29 });
});

it('frees an expired hold, and counts its late settlement once, also after a restart', async () => {
  const dead = await ok(hold({ cents: 100, ttlSeconds: 60 }));
  muster.clock.advance(60_000);
  for (let call = 0; call < 20; call++) await spendThroughHold(itself, scout, `other${call}`, 1);
  await muster.restart();
  const answers = await Promise.all(times(5, () => ok(settle(dead, { costCents: 40 }))));
  expect(answers.map(({ run }) => run.costCents)).toEqual(times(5, () => 40));
  expect(await budget()).toMatchObject({ spentCents: 60 });
});

it('releases a hold, and never takes back a settlement', async () => {
  const [first, second] = [await ok(hold({ cents: 50 })), await ok(hold({ cents: 50 }))];
  await ok(settle(second, { costCents: 9 }));
  for (const { id } of [first, first, second])
    expect((await itself.delete(`${holdsPath(scout, 'r')}/${id}`)).status).toBe(204);
  expect(await budget()).toMatchObject({ spentCents: 9, heldCents: 0 });
});

it('grants one hold to all tries of a request, also once the cap is used up', async () => {
  const { id } = await ok(admin.post('budget-policies', { monthlyBudgetCents: 1000, scope: 'pooled' }));
  await ok(admin.patch('agents/@scout', { budgetPolicyId: id }));
  const again = () => ok(hold({ cents: 10 }, 'r', { 'idempotency-key': 'k' }));
  const [first, ...others] = await Promise.all(times(6, again));
  expect((await budget()).caps).toMatchObject([{ heldCents: 10 }, { setBy: 'pool', heldCents: 10 }]);
  await ok(settle(first, { costCents: 100 }));
  expect([...others, await again()]).toEqual(times(6, () => first));
});

it('grants one hold to all tries of a named call while it is open, also once the cap is used up', async () => {
  const { id } = await ok(admin.post('budget-policies', { monthlyBudgetCents: 1000, scope: 'pooled' }));
  await ok(admin.patch('agents/@scout', { budgetPolicyId: id }));
  const again = (runId = 'r') => ok(hold({ cents: 10, callId: 'c' }, runId));
  const [first, ...others] = await Promise.all(times(6, () => again()));
  expect((await budget()).caps).toMatchObject([{ heldCents: 10 }, { setBy: 'pool', heldCents: 10 }]);

  expect((await again('another-run')).id).not.toBe(first.id);
  await ok(hold({ cents: 80 }));
  expect([...others, await again()]).toEqual(times(6, () => first));
  await ok(settle(first, { costCents: 0 }));
  expect((await again()).id).not.toBe(first.id);
});

it('refuses bad requests, and ids that it never gave to that run', async () => {
  const open = await ok(hold({ cents: 1 }));
  await itself.report(scout, 'other', {});
  for (const body of [{}, { inputTokens: 5 }, { cents: 1, inputTokens: 5, maxOutputTokens: 5 }])
    expect(await hold(body)).toMatchObject(refusal(400, 'invalid_request'));
  expect(await settle(open, {})).toMatchObject(refusal(400, 'invalid_request'));
  for (const [id, runId] of [[open.id, 'other'], ['nonsense'], ['0-x'], ['999999-x']])
    expect(await settle({ id }, { costCents: 1 }, runId)).toMatchObject(refusal(404, 'hold_not_found'));
});

it('gives a paused or deleted agent no hold, and still takes its settlements', async () => {
  const open = await ok(hold({ cents: 5 }));
  await ok(admin.post('agents/@scout/pause'));
  expect(await hold({ cents: 1 })).toMatchObject(refusal(409, 'agent_paused'));
  await ok(admin.delete('agents/@scout'));
  expect(await ok(admin.put(`${holdsPath(scout, 'r')}/${open.id}`, { costCents: 4 }))).toMatchObject({
    run: { costCents: 4 },
  });
});

it("holds a run and its children, on any agent, to the run's cap", async () => {
  await ok(admin.patch('agents/@scout', { runBudgetCents: 20 }));
  const helper = await admin.createAgent();
  const childId = await startTree(admin, scout, helper);
  await itself.report(scout, 'root', { costCents: 8 });
  expect((await spendThroughHold(admin, helper, childId, 7)).budget.caps).toMatchObject([
    { period: 'run', spentCents: 15 },
  ]);
  expect(await hold({ cents: 6 }, 'root')).toMatchObject({ status: 402, body: { period: 'run', leftCents: 5 } });
  await ok(hold({ cents: 20 }, 'another'));
  await ok(admin.post(holdsPath(helper, 'unrelated'), { cents: 500 }));
});

it("shares a pool's day between its agents, counts their reports, and stops each at its own cap", async () => {
  const policy = await ok(
    admin.post('budget-policies', { monthlyBudgetCents: 10_000, dailyBudgetCents: 150, scope: 'pooled' }),
  );
  await ok(admin.patch('agents/@scout', { budgetPolicyId: policy.id }));
  await admin.report(await admin.createAgent({ budgetPolicyId: policy.id }), 'r', { costCents: 90 });
  expect(await hold({ cents: 61 })).toMatchObject({ status: 402, body: { period: 'day', setBy: 'pool' } });
  muster.clock.advance(86_400_000);
  expect((await spendThroughHold(itself, scout, 'r', 100)).budget).toMatchObject({ capCents: 100, hardStopped: true });
  expect(await admin.list('presence')).toContainEqual(
    expect.objectContaining({ name: 'scout', capCents: 100, pausedBy: ['budget'] }),
  );
});

it.each([{ hardStopEnabled: false }, { scope: 'agent' }])(
  'counts the holds that a policy gave while it had %j',
  async (before) => {
    const pool = { monthlyBudgetCents: 100, scope: 'pooled', hardStopEnabled: true };
    const { id } = await ok(admin.post('budget-policies', { ...pool, ...before }));
    const [ann, bob] = await Promise.all(times(2, () => admin.createAgent({ budgetPolicyId: id })));
    await ok(admin.post(holdsPath(ann, 'r'), { cents: 80 }));
    await ok(admin.patch(`budget-policies/${id}`, pool));
    expect(await admin.post(holdsPath(bob, 'r'), { cents: 80 })).toMatchObject(refusal(429, 'budget_held'));
  },
);

it("lists the open holds, so that an admin can release a dead runner's", async () => {
  await ok(admin.patch('agents/@scout', { runBudgetCents: 95 }));
  await ok(hold({ cents: 90, ttlSeconds: 86_400 }));
  const [{ id, runId }] = await admin.list('agents/@scout/holds');
  await ok(admin.delete(`${holdsPath(scout, runId)}/${id}`));
  expect([await admin.list('agents/@scout/holds'), (await budget()).caps]).toMatchObject([
    [],
    [{ leftCents: 100 }, { period: 'run', leftCents: 95 }],
  ]);
});

it('enforces no cap of a policy that only warns', async () => {
  const terms = { monthlyBudgetCents: 1, dailyBudgetCents: 1, runBudgetCents: 1, hardStopEnabled: false };
  const agent = await admin.createAgent({ budgetPolicyId: (await ok(admin.post('budget-policies', terms))).id });
  expect((await spendThroughHold(admin, agent, 'r', 50)).budget).toMatchObject({ hardStopped: false, caps: [] });
});

describe('prices', () => {
  // Before any later change of price that the library may know of.
  beforeEach(() => muster.clock.set('2026-06-01T12:00:00Z'));
  const priced = async (modelId, tokens) => (await itself.report(scout, unique('r'), { modelId, ...tokens })).run;

  it.each([
    ['gpt-4o', { inputTokens: 2000, cachedInputTokens: 1000, outputTokens: 100 }, 0.25 + 0.125 + 0.1],
    ['openai/gpt-4o', { inputTokens: 1000 }, 0.25],
    ['text-embedding-3-small', { inputTokens: 1000 }, 0.002],
    ['claude-sonnet-4-5', { inputTokens: 3000, cachedInputTokens: 1000, cacheWriteTokens: 1000 }, 0.705],
  ])('knows %s', async (modelId, tokens, cents) =>
    expect((await priced(modelId, tokens)).costCents).toBeCloseTo(cents, 6),
  );

  it('holds and settles a long prompt at its dearer tier', async () => {
    await ok(admin.patch('agents/@scout', { monthlyBudgetCents: 1000 }));
    const open = await ok(hold({ modelId: 'claude-sonnet-4-5', inputTokens: 300_000, maxOutputTokens: 1000 }));
    expect(open.cents).toBe(225 + 2.25);
    expect((await ok(settle(open, { inputTokens: 300_000, outputTokens: 1000 }))).run.costCents).toBe(180 + 2.25);
  });

  it('shows usage with no price as unpriced, and gives a capped agent no hold for it', async () => {
    expect(await priced('sonnet', { inputTokens: 900_000_000 })).toMatchObject({
      costCents: 0,
      unpricedTokens: 900_000_000,
    });
    expect(await admin.list('spend')).toMatchObject([{ spentCents: 0, unpricedTokens: 900_000_000 }]);
    expect(await hold({ modelId: 'sonnet', inputTokens: 1, maxOutputTokens: 1 })).toMatchObject({
      status: 409,
      body: { code: 'unpriced_model', detail: expect.stringContaining('sonnet') },
    });
  });

  it("prefers the catalogue, uses the agent's model, and keeps a sum when the price changes", async () => {
    const model = await ok(
      admin.post('models', { adapterId: 'openai', modelId: 'gpt-4o', prices: { input: 1000, output: 0 } }),
    );
    await ok(admin.patch('agents/@scout', { modelId: 'gpt-4o' }));
    await itself.report(scout, 'r', { inputTokens: 1000 });
    await ok(admin.patch(`models/${model.id}`, { prices: { input: 9000, output: 0 } }));
    expect((await itself.report(scout, 'r', { inputTokens: 2000 })).run.costCents).toBe(1 + 9);
    await muster.restart({ MONGODB_URL: newMongoUrl() });
    expect([await admin.list('spend'), await budget()]).toMatchObject([[{ spentCents: 10 }], { spentCents: 10 }]);
  });
});

it('raises a cap by an import only for an admin who asks for it', async () => {
  const files = (cap) => [{ path: 'capped.md', content: `---\nname: capped\nrunBudgetCents: ${cap}\n---\nBe brief.` }];
  const outcome = async (api, cap, more) =>
    (await ok(api.post('agents/import', { files: files(cap), ...more }))).items[0];
  await outcome(admin, 50);
  expect(await outcome(admin, 0)).toMatchObject({ outcome: 'failed', error: { code: 'cap_raise' } });
  expect(await outcome(await admin.member('editor'), 0, { allowCapRaise: true })).toMatchObject({
    error: { code: 'admin_required' },
  });
  expect(await outcome(admin, 60, { allowCapRaise: true })).toMatchObject({ outcome: 'updated' });
});
