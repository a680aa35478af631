import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { eventually } from '../support/services';

const muster = useMuster();
let admin, pool, ann, asOf;

beforeAll(async () => {
  admin = await muster.workspace();
  pool = await ok(admin.post('budget-policies', { monthlyBudgetCents: 10, scope: 'pooled' }));
  ann = await admin.createAgent({ name: 'ann', title: 'VP of Engineering', budgetPolicyId: pool.id, modelId: 'small' });
  const bob = await admin.createAgent({ name: 'bob', budgetPolicyId: pool.id });
  await admin.createAgent({ name: 'cy', monthlyBudgetCents: 5 });
  await ok(admin.post('agents/@cy/pause'));
  await ok(admin.post(`agents/${(await admin.createAgent({ name: 'old' })).id}/archive`));
  await (
    await admin.member('admin', { subject: 'owner' })
  ).createAgent({ name: 'diary', visibility: 'private', budgetPolicyId: pool.id });
  await admin.report(ann, 'r', { costCents: 1 });
  await admin.report(bob, 'r', { status: 'error', costCents: 9.5 });
  await eventually(async () => expect((await admin.read('presence/counts')).budgetStopped).toBe(2));
  asOf = muster.clock.now().toISOString();
});

describe.each(['now', 'in the past'])('%s', (when) => {
  const read = (path) => admin.read(when === 'now' ? path : `${path}&asOf=${asOf}`);

  it.each([
    ['presence?q=engineering  VP', ['ann']],
    ['presence?liveState=failed', ['bob']],
    ['presence?paused=any', ['ann', 'bob', 'cy']],
    ['presence?paused=budget', ['ann', 'bob']],
    ['presence?budgetPolicyId={pool}', ['ann', 'bob']],
    ['agents?q=vp engineering', ['ann']],
    ['agents?modelId=small', ['ann']],
    ['agents?budgetPolicyId={pool}', ['ann', 'bob']],
    ['agents?ids={ann},{ann},nobody', ['ann']],
  ])('%s finds %j', async (path, names) => {
    const { items } = await read(path.replace('{pool}', pool.id).replaceAll('{ann}', ann.id));
    expect(items.map(({ name }) => name)).toEqual(names);
  });

  it('counts the agents that the caller sees', async () =>
    expect(await read('presence/counts?')).toEqual({
      agents: 3,
      running: 1,
      blocked: 0,
      failed: 1,
      idle: 0,
      neverRun: 1,
      paused: 3,
      budgetStopped: 2,
    }));

  it("shows an agent's own spend beside that of the cap that stops it first", async () =>
    expect((await read('presence?')).items).toMatchObject([
      { spentCents: 1, latestRunId: 'r', tightestCap: { setBy: 'pool', spentCents: 10.5, capCents: 10 } },
      { spentCents: 9.5 },
      { latestRunId: null, tightestCap: { setBy: 'agent', spentCents: 0, capCents: 5 } },
    ]));
});

it('names no private agent in a refusal, and lists it only by its name and owner', async () => {
  expect((await admin.delete(`budget-policies/${pool.id}`)).body.detail).toContain(': ann, bob, 1 private.');
  expect(await admin.list('private-agents')).toEqual([
    {
      id: expect.any(String),
      name: 'diary',
      owner: 'owner',
      leftAt: null,
      lifecycleStatus: expect.any(String),
      isDispatchable: expect.any(Boolean),
      pausedBy: expect.any(Array),
    },
  ]);
});
