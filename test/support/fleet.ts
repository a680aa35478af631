import { freePort } from '@muster/local-stack';
import { withMongo } from './inspect';
import { MusterProcess } from './process';
import { eventually, times } from './services';

const PROJECTORS = 4;

/** One installation with its work split by role: two API processes, a reactor and four projectors. */
export class Fleet {
  roles = ['api', 'api', 'reactor', ...times(PROJECTORS, () => 'projector')];
  processes = [];

  constructor(private settings) {}

  get size() {
    return this.roles.length;
  }

  get urls() {
    return this.inRole('api').map(({ url }) => url);
  }

  get projectors() {
    return this.inRole('projector');
  }

  async start() {
    for (const index of this.roles.keys()) await this.launch(index, await freePort());
    return this;
  }

  async killAndRestart(index) {
    await this.processes[index].kill('SIGKILL');
    await this.launch(index, new URL(this.processes[index].url).port);
  }

  /** Waits until each projector holds one partition of every partitioned projection. */
  untilShared() {
    return withMongo(this.settings.MONGODB_URL, (db) =>
      eventually(async () => {
        const isHeld = { _id: /p4/, expiresAt: { $gt: new Date() } };
        const leases = await db.collection('leases').find(isHeld).toArray();
        for (const name of ['presence', 'audit']) {
          const holders = leases.filter(({ _id }) => _id.startsWith(`${name}.`)).map(({ holder }) => holder);
          expect([name, new Set(holders).size]).toEqual([name, PROJECTORS]);
        }
      }, 90_000),
    );
  }

  kill() {
    return Promise.all(this.processes.map((process) => process.kill('SIGKILL')));
  }

  private inRole(role) {
    return this.processes.filter((_, index) => this.roles[index] === role);
  }

  private async launch(index, PORT) {
    this.processes[index] = await MusterProcess.start({ ...this.settings, MUSTER_ROLES: this.roles[index], PORT });
  }
}
