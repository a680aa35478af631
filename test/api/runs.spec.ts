import { ok, refusal } from '../support/api';
import { useMuster } from '../support/muster';
import { eventually, times } from '../support/services';

const muster = useMuster();
let admin, agent;

beforeEach(async () => {
  admin = await muster.workspace();
  agent = await admin.createAgent({ name: 'scout', monthlyBudgetCents: 100 });
});

const spend = async (runId, costCents) => (await admin.report(agent, runId, { costCents })).budget;

/** The agent's status in each place that shows it. */
async function statuses() {
  const seen = [await admin.read('agents/@scout'), ...(await admin.list('agents')), ...(await admin.list('presence'))];
  return [...new Set(seen.map(({ lifecycleStatus }) => lifecycleStatus))];
}

describe('the hard stop', () => {
  it('comes in the answer to the report that crosses the cap, before the run ends', async () => {
    const stopped = [];
    for (const total of [40, 90, 1000]) stopped.push((await spend('long', total)).hardStopped);
    expect(stopped).toEqual([false, false, true]);
    expect(await statuses()).toEqual(['paused']);
    expect(await admin.read('agents/@scout/budget')).toMatchObject({
      spentCents: 1000,
      capCents: 100,
      hardStopped: true,
    });
  });

  it('happens once when 50 reports race across the cap', async () => {
    await Promise.all(times(50, (index) => spend(`r${index}`, 3.000001)));
    expect(await admin.read('agents/@scout/budget')).toMatchObject({ spentCents: 150.00005 });
    expect(await admin.history('type=BudgetHardStopped')).toHaveLength(1);
  });

  it('refuses a resume, and says to raise the cap', async () => {
    await spend('r', 100);
    const answer = await admin.post('agents/@scout/resume');
    expect(answer).toMatchObject(refusal(409, 'budget_stopped'));
    expect(answer.body.detail).toMatch(/raise the cap/);
  });

  describe.each([
    ['PATCH', () => admin.patch('agents/@scout', { monthlyBudgetCents: 100 })],
    ['PUT', () => admin.put(`agents/${agent.id}`, { monthlyBudgetCents: 0 })],
    ['a revert', () => admin.post('agents/@scout/versions/1/revert', { allowCapRaise: true })],
  ])('after a lowered cap, and then %s', (_, raise) => {
    beforeEach(async () => {
      await spend('r', 50);
      await ok(admin.patch('agents/@scout', { monthlyBudgetCents: 50 }));
    });

    it('is lifted', async () => {
      expect(await statuses()).toEqual(['paused']);
      expect(await ok(raise())).toMatchObject({ lifecycleStatus: 'active' });
      expect(await statuses()).toEqual(['active']);
      expect(await admin.history('type=BudgetHardStopped,BudgetStopLifted')).toEqual([
        'BudgetHardStopped',
        'BudgetStopLifted',
      ]);
    });

    it('leaves a pause by hand in place', async () => {
      await ok(admin.post('agents/@scout/pause'));
      expect(await ok(raise())).toMatchObject({ lifecycleStatus: 'paused', pausedBy: ['hand'] });
    });
  });

  it('ends with the month, and each month has its own exact sum', async () => {
    muster.clock.set('2031-01-31T23:59:00Z');
    expect(await spend('r', 100.5)).toMatchObject({ month: '2031-01', spentCents: 100.5, hardStopped: true });
    muster.clock.set('2031-02-01T00:00:00Z');
    expect(await statuses()).toEqual(['active']);
    expect(await spend('r', 100.75)).toMatchObject({
      month: '2031-02',
      spentCents: 0.25,
      hardStopped: false,
    });
    expect(await admin.list('presence')).toMatchObject([{ spentCents: 0.25 }]);
  });
});

describe('a report that is repeated long after', () => {
  beforeEach(async () => {
    await admin.report(agent, 'old', { status: 'completed', costCents: 1 });
    await Promise.all(times(260, (index) => admin.report(agent, `r${index}`, { status: 'completed', costCents: 0.1 })));
  });

  // The tests that follow must not race the rebuild of what was dropped here.
  afterAll(() => eventually(() => admin.list('presence')));

  it.each([
    ['in the same process', () => admin.list('runs')],
    ['after a restart', () => muster.restart()],
    ['after the read models were lost', () => muster.platform.db.dropDatabase()],
  ])('is counted once, %s', async (_, meanwhile) => {
    await meanwhile();
    expect(await admin.report(agent, 'old', { costCents: 1 })).toMatchObject({
      run: { status: 'completed' },
      budget: { spentCents: 27 },
    });
    expect(await admin.report(agent, 'old', { costCents: 3 })).toMatchObject({
      run: { status: 'completed' },
      budget: { spentCents: 29 },
    });
  });
});

it("counts the late cost of a deleted agent's run, and takes no new run for it", async () => {
  await spend('r', 1);
  await ok(admin.delete('agents/@scout'));
  expect(await spend('r', 5)).toMatchObject({ spentCents: 5 });
  expect(await admin.put(`/v1/agents/${agent.id}/runs/new`, { status: 'running' })).toMatchObject(
    refusal(404, 'agent_not_found'),
  );
});

describe('presence', () => {
  it('is sorted by live state and then by name, without the archived', async () => {
    const runsOf = {
      idle: [{ status: 'error', startedAt: '2020-01-01T00:00:00Z' }, { status: 'completed' }],
      waiting: [{ status: 'pending' }],
      failed: [
        { status: 'error', liveness: 'stalled' },
        { status: 'completed', startedAt: '2020-01-01T00:00:00Z' },
      ],
      stuck: [{ status: 'completed', liveness: 'looping' }],
      working: [{ status: 'running' }, { status: 'running' }, { status: 'pending' }, { status: 'error' }],
      retired: [{ status: 'running' }],
    };
    for (const [name, runs] of Object.entries(runsOf)) {
      const worker = await admin.createAgent({ name });
      for (const [index, run] of runs.entries()) await admin.report(worker, `r${index}`, run);
    }
    await ok(admin.post('agents/@retired/archive'));

    const presence = await admin.list('presence', 2);
    expect(presence.map(({ name, liveState }) => `${name}: ${liveState}`)).toEqual([
      'working: running',
      'stuck: blocked',
      'failed: failed',
      'idle: idle',
      'waiting: idle',
      'scout: neverRun',
    ]);
    expect(presence[0]).toMatchObject({ runningCount: 2, queuedCount: 1, capacity: 1 });
  });

  it('lists runs with their own live state, also after the agent is deleted', async () => {
    await admin.report(agent, 'a', { status: 'pending' });
    await admin.report(agent, 'b', { status: 'completed', costCents: 2 });
    await ok(admin.delete('agents/@scout'));
    expect(await admin.list(`agents/${agent.id}/runs`, 1)).toMatchObject([
      { id: 'b', liveState: 'succeeded' },
      { id: 'a', liveState: 'queued' },
    ]);
    expect(await admin.read(`agents/${agent.id}/runs/b`)).toMatchObject({ costCents: 2 });
    expect(await admin.read(`agents/${agent.id}/budget`)).toMatchObject({ spentCents: 2 });
    expect(await admin.list('presence')).toEqual([]);
  });
});

describe('searching runs', () => {
  let admin;

  beforeAll(async () => {
    admin = await muster.workspace();
    const agent = await admin.createAgent({ name: 'ann' });
    await ok(admin.patch('agents/@ann', { title: 'Second' }));
    muster.clock.set('2027-03-01T10:00:00Z');
    await admin.report(agent, 'job-1', { status: 'error', error: 'Timeout (a.b)', version: 1 });
    await admin.report(agent, 'job-2', { status: 'completed', liveness: 'failed', version: 2 });
    muster.clock.set('2027-03-02T10:00:00Z');
    await admin.report(agent, 'other', { status: 'completed', version: 2 });
  });

  it.each([
    ['liveState=failed', ['job-2', 'job-1']],
    ['status=completed', ['other', 'job-2']],
    ['status=completed&liveState=failed', ['job-2']],
    ['q=JOB', ['job-2', 'job-1']],
    ['q=timeout (a.b', ['job-1']],
    ['q=j.b', []],
    ['version=2', ['other', 'job-2']],
    ['to=2027-03-01', ['job-2', 'job-1']],
    ['from=2027-03-02', ['other']],
  ])('finds %s', async (query, ids) => {
    for (const path of ['runs', 'agents/@ann/runs'])
      expect((await admin.read(`${path}?${query}`)).items.map(({ id }) => id)).toEqual(ids);
  });
});
