import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { newWorkspace } from '../support/api';
import { Fleet } from '../support/fleet';
import { STORES } from '../support/stores';
import { Workload } from './workload';

const KILLS = Number(process.env.TEST_KILLS ?? 4);

/** One to three processes die at a time, `KILLS` in all. */
function* randomKills(processes) {
  const victims = fc.shuffledSubarray([...Array(processes).keys()], { minLength: 1, maxLength: 3 });
  let left = KILLS;
  for (const round of fc.sample(fc.noBias(fc.record({ victims, afterMs: fc.nat(300) })), {
    seed: 20,
    numRuns: KILLS,
  })) {
    if (left <= 0) return;
    yield { ...round, victims: round.victims.slice(0, left) };
    left -= round.victims.length;
  }
}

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
        for (const { victims, afterMs } of randomKills(fleet.size)) {
          await load.progress(10);
          await sleep(afterMs);
          // The kills meet writes at full speed. These then slow down, to leave the processor to the restarts.
          load.pauseMs = 1_000;
          await Promise.all(victims.map((victim) => fleet.killAndRestart(victim)));
          load.pauseMs = 0;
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
