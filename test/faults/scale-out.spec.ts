import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { newWorkspace } from '../support/api';
import { Fleet } from '../support/fleet';
import { STORES } from '../support/stores';
import { Workload } from './workload';

const KILLS = Number(process.env.TEST_KILLS ?? 4);

describe.each(STORES)('on %s', (_, Store) => {
  it(
    `shares the partitions among four projectors, and loses and doubles nothing through ${KILLS} random kills`,
    async () => {
      const store = await new Store().start();
      const fleet = await new Fleet(store.settings).start();
      let load;
      try {
        const answer = await fetch(`${fleet.projectors[0].url}/v1/admin/agents`);
        expect(await answer.json()).toMatchObject({ status: 404, code: 'not_an_api_process' });
        await fleet.untilShared();
        load = await new Workload(await newWorkspace(fleet.urls[0]), fleet.urls).start();
        const kills = fc.record({ victim: fc.noBias(fc.nat(fleet.size - 1)), afterMs: fc.noBias(fc.nat(300)) });
        for (const { victim, afterMs } of fc.sample(kills, { seed: 20, numRuns: KILLS })) {
          await load.progress(10);
          await sleep(afterMs);
          await fleet.killAndRestart(victim);
        }
        await load.progress(40);
        await load.stop();
        await fleet.untilShared();
        const figures = await load.verify(store, store.settings.MONGODB_URL);
        expect(fleet.processes.filter(({ isRunning }) => !isRunning)).toEqual([]);
        if (process.env.TEST_KILLS)
          process.stdout.write(`${JSON.stringify({ store: Store.title, kills: KILLS, ...figures })}\n`);
      } finally {
        if (load) load.stopping = true;
        await Promise.all([fleet.kill(), store.stop()]);
      }
    },
    300_000 + KILLS * 30_000,
  );
});
