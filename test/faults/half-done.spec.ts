import { freePort } from '@muster/local-stack';
import { newWorkspace, ok, refusal } from '../support/api';
import { eventsIn, readModelsIn, untilQuiet, withMongo } from '../support/inspect';
import { compiled, MusterProcess } from '../support/process';
import { eventually, newMongoUrl } from '../support/services';
import { STORES } from '../support/stores';

describe.each(STORES)('on %s', (_, Store) => {
  let store, settings, running;

  beforeEach(async () => {
    // A log of its own, in which no earlier test has left what sets the saboteur off.
    store = await new Store().start();
    settings = { ...store.settings, MONGODB_URL: newMongoUrl() };
    running = [];
  });
  afterEach(async () => {
    await Promise.all(running.map((api) => api.kill('SIGKILL')));
    await store.stop();
  });

  async function start(overrides) {
    running.push(await MusterProcess.start({ ...settings, ...overrides }));
    return running.at(-1);
  }

  const sabotaged = (SABOTAGE) => start({ SABOTAGE, NODE_OPTIONS: `--require ${compiled('test/faults/saboteur.ts')}` });

  describe('after a crash between the org append and the agent append', () => {
    let admin;

    /** `a` is to be renamed and to report to `b`, and the process dies with only the intent stored. */
    beforeEach(async () => {
      admin = await newWorkspace((await sabotaged('die after the org append')).url);
      for (const name of ['a', 'b']) await ok(admin.put(`agents/${name}`, { name, title: name }));
      await expect(admin.patch('agents/a', { name: 'sabotage', reportsTo: 'b' })).rejects.toThrow('fetch failed');
      expect((await eventsIn(store)).at(-1)).toMatchObject({ type: 'OrgChangeIntended' });
    });

    /** With no MongoDB there is no reactor, so only the next command can settle the intent. */
    async function withoutReactor() {
      return admin.at((await start({ MONGODB_URL: `mongodb://127.0.0.1:${await freePort()}/none` })).url);
    }

    it('the reactor completes the change', async () => {
      const next = admin.at((await start()).url);
      await eventually(async () =>
        expect(await next.read('agents/@sabotage')).toMatchObject({ id: 'a', version: 2, reportsTo: 'b' }),
      );
      await next.createAgent({ name: 'a' });
    });

    it('the next change to the org completes it first, and is held to it', async () => {
      const next = await withoutReactor();
      expect(await next.read('agents/@a')).toMatchObject({ version: 1 });
      expect(await next.patch('agents/b', { reportsTo: 'a' })).toMatchObject(refusal(409, 'reporting_cycle'));
      expect(await next.read('agents/@sabotage')).toMatchObject({ id: 'a', version: 2 });
      await next.createAgent({ name: 'a' });
    });

    it('an edit that comes first makes it void, and it blocks nothing', async () => {
      const next = await withoutReactor();
      await ok(next.patch('agents/a', { title: 'Edited' }));
      await next.createAgent({ name: 'sabotage' });
      await ok(next.patch('agents/b', { reportsTo: 'a' }));
      expect(await next.post('agents', { name: 'a', title: 'Twin' })).toMatchObject(refusal(409, 'name_taken'));
      expect(await next.read('agents/@a')).toMatchObject({ version: 2, reportsTo: null });
    });
  });

  it('lifts the stop, once, after a crash that followed the raising of a cap', async () => {
    const admin = await newWorkspace((await sabotaged('die after the edit of a cap')).url);
    const agent = await admin.createAgent({ monthlyBudgetCents: 1 });
    await admin.report(agent, 'r', { costCents: 1 });
    await expect(admin.patch(`agents/${agent.id}`, { monthlyBudgetCents: 100 })).rejects.toThrow('fetch failed');

    // Each has a database of its own, so each runs the reactor over the whole log.
    const [next, replaying] = await Promise.all([start(), start({ MONGODB_URL: newMongoUrl() })]);
    await eventually(async () =>
      expect(await admin.at(next.url).list('presence')).toMatchObject([{ lifecycleStatus: 'active' }]),
    );
    await untilQuiet(replaying.url);
    expect(await admin.at(replaying.url).history('type=BudgetStopLifted')).toHaveLength(1);
  });

  it.each(['before', 'inside'])(
    'a projector that is frozen %s its transaction, past its lease, writes nothing when resumed',
    async (when) => {
      const frozen = await sabotaged(`freeze ${when} the transaction`);
      const admin = await newWorkspace((await start()).url);
      const { id } = await admin.createAgent({ title: 'sabotage' });
      await frozen.says(/Sabotaged/);

      await ok(admin.patch(`agents/${id}`, { title: 'Moved on' }));
      await untilQuiet(admin.url);
      // An epoch may rise, since the resumed process takes its share of the partitions anew.
      const checkpoints = () =>
        withMongo(settings.MONGODB_URL, (db) => db.collection('projections').find().project({ epoch: 0 }).toArray());
      const before = [await readModelsIn(settings.MONGODB_URL), await checkpoints()];

      frozen.signal('SIGCONT');
      await frozen.says(/background work stopped/);
      expect(await admin.at(frozen.url).list('agents')).toMatchObject([{ title: 'Moved on' }]);
      expect([await readModelsIn(settings.MONGODB_URL), await checkpoints()]).toEqual(before);
      expect(await frozen.kill()).toBe(0);
    },
  );
});
