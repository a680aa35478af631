import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { eventually, times } from '../support/services';

const muster = useMuster();
let admin, policy, ann, bob;

beforeEach(async () => (admin = await muster.workspace()));

async function link(terms) {
  policy = await ok(admin.post('budget-policies', { monthlyBudgetCents: 100, ...terms }));
  ann = await admin.createAgent({ name: 'ann', budgetPolicyId: policy.id, monthlyBudgetCents: 500 });
  bob = await admin.createAgent({ name: 'bob', budgetPolicyId: policy.id, reportsTo: ann.id });
}

const spend = async (agent, costCents, runId = 'r', more = {}) =>
  (await admin.report(agent, runId, { status: 'completed', costCents, ...more })).budget;
const revise = (terms) => ok(admin.patch(`budget-policies/${policy.id}`, terms));
const statuses = async () => (await admin.list('agents')).map(({ lifecycleStatus }) => lifecycleStatus);
const untilStatuses = (...expected) => eventually(async () => expect(await statuses()).toEqual(expected));

describe('a policy for each agent', () => {
  it("holds beside an agent's higher cap, warns at its threshold, and stops in the report's answer", async () => {
    await link({ softThresholdPercent: 50 });
    expect(await spend(ann, 50)).toMatchObject({ capCents: 100, hardStopped: false });
    expect(await admin.history('type=BudgetWarningRaised')).toHaveLength(1);
    expect(await spend(bob, 100)).toMatchObject({ spentCents: 100, hardStopped: true });
    expect(await admin.list('org-chart', 1)).toMatchObject([
      {
        name: 'ann',
        depth: 0,
        reportIds: [bob.id],
        lifecycleStatus: 'active',
        liveState: 'idle',
        capCents: 100,
      },
      { name: 'bob', depth: 1, lifecycleStatus: 'paused' },
    ]);
    expect(await ok(admin.post('/v1/agents/@bob/runs'))).toMatchObject({
      status: 'pending',
      pausedBy: ['budget'],
    });
  });

  it.each([{ monthlyBudgetCents: 101 }, { hardStopEnabled: false }])(
    'lifts a stop with %j, and no pause by hand',
    async (terms) => {
      await link();
      await Promise.all([spend(ann, 100), spend(bob, 100), ok(admin.post('agents/@bob/pause'))]);
      await revise(terms);
      expect(await statuses()).toEqual(['active', 'paused']);
      expect(await admin.history('type=BudgetStopLifted')).toHaveLength(2);
    },
  );

  it('stops an agent when it is lowered to the spend', async () => {
    await link();
    await spend(ann, 40);
    await revise({ monthlyBudgetCents: 40 });
    expect(await statuses()).toEqual(['paused', 'active']);
  });
});

describe('a pool', () => {
  beforeEach(() => link({ scope: 'pooled' }));

  it('stops each member once when racing reports cross its cap, also one that joins later', async () => {
    await Promise.all(times(20, (index) => spend(index % 2 ? ann : bob, 6.000001, `r${index}`)));
    await untilStatuses('paused', 'paused');
    await eventually(async () =>
      expect(await admin.read('agents/@ann/budget')).toMatchObject({
        spentCents: 120.00002,
        ownSpentCents: 60.00001,
      }),
    );
    await admin.createAgent({ name: 'cy', budgetPolicyId: policy.id });
    expect(await statuses()).toEqual(['paused', 'paused', 'paused']);
    expect(await admin.history('type=BudgetHardStopped')).toHaveLength(3);
    await revise({ monthlyBudgetCents: 200 });
    expect(await statuses()).toEqual(['active', 'active', 'active']);
  });

  it('keeps the spend of a deleted member, and a replay of the log changes nothing', async () => {
    await spend(bob, 70);
    await ok(admin.delete('agents/@bob'));
    await spend(ann, 30);
    await untilStatuses('paused');

    // The first stop seals what has changed.
    await muster.restart();
    const before = (await muster.events()).length;
    await muster.stop();
    await muster.start({ MONGODB_URL: muster.env.MONGODB_URL.replace(/\/(test_\w+)\?/, '/$1_new?') });
    await eventually(async () => {
      const reactor = (await muster.platform.projections.status()).find(({ name }) => name === 'budget-stops');
      expect(reactor.state).toBe('live');
    });
    expect(await admin.read('agents/@ann/budget')).toMatchObject({ spentCents: 100, hardStopped: true });
    expect(await muster.events()).toHaveLength(before);
  });
});

it('sums spend exactly by agent, model and month, without naming agents that the caller cannot see', async () => {
  await link();
  const editor = await admin.member(['editor', 'runner']);
  const hidden = await editor.createAgent({ visibility: 'private' });
  await editor.report(hidden, 'r', { costCents: 500, modelId: 'large' });
  muster.clock.set('2031-01-31T23:00:00Z');
  await spend(ann, 0.1, 'a', { modelId: 'large', inputTokens: 5 });
  await spend(bob, 0.2, 'b', { modelId: 'large', inputTokens: 6 });
  muster.clock.set('2031-02-01T00:00:00Z');
  await spend(bob, 4, 'c');
  await ok(admin.delete('agents/@bob'));

  expect(await admin.list('spend?groupBy=model', 1)).toMatchObject([
    { modelId: null, spentCents: 504 },
    { modelId: 'large', spentCents: 0.3, inputTokens: 11 },
  ]);
  expect(await admin.list('spend?groupBy=month&from=2031-01-31&to=2031-01-31')).toMatchObject([
    { month: '2031-01', spentCents: 0.3 },
  ]);
  expect(await admin.list('spend?from=2031-02-01')).toMatchObject([{ agentId: bob.id, spentCents: 4 }]);
  expect(await admin.list(`spend?groupBy=agent,day&agentId=${bob.id}`)).toMatchObject([
    { day: '2031-01-31' },
    { day: '2031-02-01' },
  ]);
  expect(await editor.list('spend')).toHaveLength(3);
});

it.each(['agent', 'pooled'])(
  'records the end of a stop in a new month, once, across a restart (scope %s)',
  async (scope) => {
    muster.clock.set('2032-01-31T23:00:00Z');
    await link({ scope });
    await Promise.all([spend(ann, 100), spend(bob, 100)]);
    await untilStatuses('paused', 'paused');
    await muster.stop();
    muster.clock.set('2032-02-01T00:00:00Z');
    await muster.start();
    expect(await statuses()).toEqual(['active', 'active']);
    await eventually(async () => expect(await admin.history('type=BudgetStopLifted')).toHaveLength(2));
    await muster.restart();
    expect(await spend(ann, 101)).toMatchObject({ month: '2032-02', spentCents: 1, hardStopped: false });
    expect(await admin.history('type=BudgetStopLifted')).toHaveLength(2);
  },
);
