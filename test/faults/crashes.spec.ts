import { DataFolder, freePort, LocalMongod } from '@muster/local-stack';
import { newWorkspace } from '../support/api';
import { MusterProcess } from '../support/process';
import { newMongoUrl, scratchFolder, services, silent } from '../support/services';
import { EmbeddedStore, STORES } from '../support/stores';
import { Workload } from './workload';

const KILLS = Number(process.env.TEST_KILLS ?? 4);

describe.each(STORES)('on %s', (_, Store) => {
  it(
    `keeps every acknowledged write exactly once through ${KILLS} kills`,
    async () => {
      const store = await new Store().start();
      const mongod = new LocalMongod(services.mongod, new DataFolder(scratchFolder()), silent);
      await mongod.start();
      const mongoUrl = newMongoUrl(mongod.url);
      const startApi = (PORT) => MusterProcess.start({ ...store.settings, MONGODB_URL: mongoUrl, PORT });
      const apis = [await startApi(await freePort()), await startApi(await freePort())];
      const load = await new Workload(
        await newWorkspace(apis[0].url),
        apis.map(({ url }) => url),
      ).start();

      const killApi = (index) => async () => {
        await apis[index].kill('SIGKILL');
        apis[index] = await startApi(new URL(apis[index].url).port);
      };
      const killMongod = async () => {
        await mongod.stop('SIGKILL');
        await load.progress();
        await mongod.start();
      };
      const killStore = async () => {
        await store.kill();
        await store.start();
      };
      // The embedded log lives in the API processes, so to kill it is to kill both at once.
      const killBoth = () => Promise.all([killApi(0)(), killApi(1)()]);
      const kills = [killApi(0), killMongod, killApi(1), Store === EmbeddedStore ? killBoth : killStore];

      try {
        for (let kill = 0; kill < KILLS; kill++) {
          await load.progress(40);
          await kills[kill % kills.length]();
        }
        await load.progress(40);
        await load.stop();
        const figures = await load.verify(store, mongoUrl);
        expect(apis.map(({ isRunning }) => isRunning)).toEqual([true, true]);
        if (process.env.TEST_KILLS)
          process.stdout.write(`${JSON.stringify({ store: Store.title, kills: KILLS, ...figures })}\n`);
      } finally {
        load.stopping = true;
        await Promise.all([...apis.map((api) => api.kill('SIGKILL')), mongod.stop('SIGKILL'), store.stop()]);
      }
    },
    120_000 + KILLS * 30_000,
  );
});
