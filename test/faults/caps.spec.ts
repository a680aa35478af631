import { setTimeout as sleep } from 'node:timers/promises';
import { Unavailable } from '@muster/domain';
import { DataFolder, freePort, LocalMongod } from '@muster/local-stack';
import fc from 'fast-check';
import { newWorkspace, ok } from '../support/api';
import { SEEDED } from '../support/given';
import { holdsPath, spendThroughHold, startTree } from '../support/holds';
import { TestClock, TestMuster } from '../support/muster';
import { MusterProcess } from '../support/process';
import { eventually, newMongoUrl, scratchFolder, services, silent, times, unique } from '../support/services';
import { STORES } from '../support/stores';

const HOLD_CENTS = 5;

/** Sums what the calls really cost. `runs` lists each run with the names of the caps that it spends under. */
function ledgerOf(caps) {
  const spent = Object.fromEntries(Object.keys(caps).map((name) => [name, 0]));
  return {
    spent,
    add: ({ under }, cents) => under.forEach((name) => (spent[name] += cents)),
    passedCaps: () => Object.keys(caps).filter((name) => spent[name] > caps[name]),
    leftFor: ({ under }) => Math.min(...under.map((name) => caps[name] - spent[name])),
  };
}

describe.each(STORES)('on %s', (_, Store) => {
  let store;
  beforeEach(async () => (store = await new Store().start()));
  afterEach(() => store.stop());

  it('passes no cap, and wastes less than one hold, for any calls and any crashes between appends', async () => {
    const clock = new TestClock();
    const musters = [];
    let crashes = [];
    while (musters.length < 2) {
      const muster = await new TestMuster({ ...store.settings }, clock).start();
      const append = muster.platform.log.append.bind(muster.platform.log);
      muster.platform.log.append = async (request) => {
        const [, category] = /^(pool|activity)-/.exec(request.stream) ?? [];
        const crash = category && request.events[0].metadata.actor.kind !== 'system' && crashes.pop();
        const position = crash === 'before' ? undefined : await append(request);
        if (crash) throw new Unavailable(`crash_in_${category}`, 'The process died.');
        return position;
      };
      musters.push(muster);
    }

    const anyCap = fc.integer({ min: 20, max: 70 });
    const anyCall = fc.record({
      run: fc.nat(3),
      process: fc.nat(1),
      held: fc.integer({ min: 1, max: 20 }),
      unused: fc.nat(3),
      isAbandoned: fc.integer({ min: 0, max: 7 }).map((roll) => roll === 0),
    });
    const anyCase = fc.record({
      caps: fc.record({ month: anyCap, day: anyCap, tree: anyCap, pool: fc.integer({ min: 20, max: 140 }) }),
      waves: fc.array(fc.array(anyCall, { minLength: 4, maxLength: 12 }), { minLength: 3, maxLength: 5 }),
      faults: fc.array(fc.constantFrom(false, false, false, false, 'before', 'after'), {
        minLength: 60,
        maxLength: 60,
      }),
    });

    const check = async ({ caps, waves, faults }) => {
      clock.set('2031-03-10T12:00:00Z');
      const admin = await musters[0].workspace();
      const { id: budgetPolicyId } = await ok(
        admin.post('budget-policies', { monthlyBudgetCents: caps.pool, scope: 'pooled' }),
      );
      const ann = await admin.createAgent({
        budgetPolicyId,
        monthlyBudgetCents: caps.month,
        runBudgetCents: caps.tree,
      });
      const bob = await admin.createAgent({ budgetPolicyId, dailyBudgetCents: caps.day });
      const runs = [
        { path: holdsPath(bob, await startTree(admin, ann, bob)), under: ['day', 'tree', 'pool'] },
        { path: holdsPath(ann, 'root'), under: ['month', 'tree', 'pool'] },
        { path: holdsPath(ann, 'alone'), under: ['month', 'alone', 'pool'] },
        { path: holdsPath(bob, 'alone'), under: ['day', 'pool'] },
      ];
      const [ledger, spentOrHeld] = times(2, () => ledgerOf({ ...caps, alone: caps.tree }));

      async function call({ run, process = 0, held, unused = 0, isAbandoned }) {
        const api = admin.at(musters[process].url);
        const hold = await api.post(runs[run].path, { cents: held });
        expect([201, 402, 429, 503]).toContain(hold.status);
        if (hold.status !== 201) return hold.status;
        spentOrHeld.add(runs[run], held);
        expect(spentOrHeld.passedCaps()).toEqual([]);
        if (isAbandoned) return hold.status;
        const costCents = Math.max(0, held - unused);
        spentOrHeld.add(runs[run], costCents - held);
        ledger.add(runs[run], costCents);
        // After a crash in a pool's stream the settlement is stored, and nobody tells the pool.
        let settled;
        do settled = await api.put(`${runs[run].path}/${hold.body.id}`, { costCents });
        while (settled.status === 503 && settled.body.code !== 'crash_in_pool');
        return hold.status;
      }

      crashes = [...faults];
      for (const wave of waves) await Promise.all(wave.map(call));
      crashes = [];
      clock.advance(601_000);
      Object.assign(spentOrHeld.spent, ledger.spent);
      for (const [index, run] of runs.entries()) {
        let status;
        do status = await call({ run: index, held: HOLD_CENTS });
        while (status === 201);
        expect([status, ledger.leftFor(run) < HOLD_CENTS]).toEqual([402, true]);
      }
      expect(ledger.passedCaps()).toEqual([]);
      // A read waits only for the writes that its own process acknowledged.
      await eventually(async () =>
        expect(await admin.list('spend?groupBy=month')).toMatchObject([{ spentCents: ledger.spent.pool }]),
      );
    };

    await fc
      .assert(fc.asyncProperty(anyCase, check), { ...SEEDED, numRuns: 12, endOnFailure: true })
      .finally(() => Promise.all(musters.map((muster) => muster.stop())));
  }, 240_000);

  it('passes no cap with 200 parallel callers on two processes that are killed at random', async () => {
    const [CAP, KILLS] = [700, 4];
    const startApi = (PORT) => MusterProcess.start({ ...store.settings, PORT });
    const apis = [await startApi(await freePort()), await startApi(await freePort())];
    const admin = await newWorkspace(apis[0].url);
    const { id: budgetPolicyId } = await ok(
      admin.post('budget-policies', { monthlyBudgetCents: CAP, scope: 'pooled' }),
    );
    const [monthly, daily, parent, child, ...pooled] = await Promise.all(
      [
        { monthlyBudgetCents: CAP },
        { dailyBudgetCents: CAP },
        { runBudgetCents: CAP },
        {},
        { budgetPolicyId },
        { budgetPolicyId },
      ].map((fields) => admin.createAgent(fields)),
    );
    const runs = [
      ...['a', 'b'].map((runId) => ({ path: holdsPath(monthly, runId), under: ['month'] })),
      ...['a', 'b'].map((runId) => ({ path: holdsPath(daily, runId), under: ['day'] })),
      { path: holdsPath(child, await startTree(admin, parent, child)), under: ['tree'] },
      { path: holdsPath(parent, 'root'), under: ['tree'] },
      ...pooled.map((agent) => ({ path: holdsPath(agent, 'r'), under: ['pool'] })),
    ];
    const ledger = ledgerOf({ month: CAP, day: CAP, tree: CAP, pool: CAP });
    // Real processes have the real clock, and a daily cap starts again at midnight.
    const untilMidnightMs = 86_400_000 - (Date.now() % 86_400_000);
    if (untilMidnightMs < 240_000) await sleep(untilMidnightMs);

    const rolls = fc.sample(fc.noBias(fc.nat(999)), { ...SEEDED, numRuns: 10_000 });
    let [rolled, calls, kills, restarted] = [0, 0, 0, Promise.resolve()];
    const random = (below) => rolls[rolled++ % rolls.length] % below;
    const killAt = times(KILLS, (kill) => 50 + 130 * kill + random(100));

    /** Tries either process until one gives an answer that waiting cannot change. */
    async function send(method, path, body, headers) {
      for (;;) {
        const answer = await admin
          .at(apis[random(2)].url)
          .send(method, path, body, headers)
          .catch(() => undefined);
        if (answer && answer.status !== 429 && answer.status !== 503) return answer;
        await sleep(answer ? 1_000 : 20);
      }
    }

    async function killOne() {
      const index = random(2);
      kills++;
      await apis[index].kill('SIGKILL');
      apis[index] = await startApi(new URL(apis[index].url).port);
    }

    async function callUntilRefused(run) {
      for (;;) {
        const [body, name] = [{ cents: HOLD_CENTS, ttlSeconds: 40 }, unique('k')];
        const hold = await (random(2)
          ? send('POST', run.path, { ...body, callId: name })
          : send('POST', run.path, body, { 'idempotency-key': name }));
        if (hold.status !== 201) return hold.status;
        const costCents = HOLD_CENTS - random(3);
        ledger.add(run, costCents);
        if (killAt.includes(++calls)) restarted = restarted.then(killOne);
        await sleep(random(200));
        expect((await send('PUT', `${run.path}/${hold.body.id}`, { costCents })).status).toBe(200);
        // So that the money lasts until every kill has happened.
        if (kills < killAt.filter((at) => at <= calls).length) await restarted;
      }
    }

    try {
      expect(await Promise.all(times(200, (index) => callUntilRefused(runs[index % runs.length])))).toEqual(
        times(200, () => 402),
      );
      await restarted;
      expect([kills, ledger.passedCaps(), runs.filter((run) => ledger.leftFor(run) >= HOLD_CENTS)]).toEqual([
        KILLS,
        [],
        [],
      ]);
      const total = Object.values(ledger.spent).reduce((a, b) => a + b);
      await eventually(async () =>
        expect((await admin.list('spend')).reduce((sum, { spentCents }) => sum + spentCents, 0)).toBe(total),
      );
    } finally {
      await Promise.all(apis.map((api) => api.kill('SIGKILL')));
    }
  }, 600_000);

  it('holds a pool and a run tree to their caps while MongoDB is down', async () => {
    const mongod = new LocalMongod(services.mongod, new DataFolder(scratchFolder()), silent);
    await mongod.start();
    const api = await MusterProcess.start({ ...store.settings, MONGODB_URL: newMongoUrl(mongod.url) });
    try {
      const admin = await newWorkspace(api.url);
      const { id: budgetPolicyId } = await ok(
        admin.post('budget-policies', { monthlyBudgetCents: 30, scope: 'pooled' }),
      );
      const [ann, bob] = [
        await admin.createAgent({ budgetPolicyId, runBudgetCents: 20 }),
        await admin.createAgent({ budgetPolicyId }),
      ];
      const childId = await startTree(admin, ann, bob);
      await mongod.stop('SIGKILL');

      await spendThroughHold(admin, ann, 'root', 12);
      expect(await admin.post(holdsPath(bob, childId), { cents: 9 })).toMatchObject({
        status: 402,
        body: { period: 'run' },
      });
      await admin.report(bob, 'alone', { costCents: 10 });
      expect(await admin.post(holdsPath(ann, 'alone'), { cents: 9 })).toMatchObject({
        status: 402,
        body: { setBy: 'pool' },
      });
    } finally {
      await Promise.all([api.kill('SIGKILL'), mongod.stop('SIGKILL')]);
    }
  });
});
