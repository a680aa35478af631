import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { sleep } from '@muster/async';
import { connect, type Muster } from '@muster/client';
import type { ProcessRole } from '@muster/config';
import { Keyring, type EventLog, type Snapshot } from '@muster/event-store';
import { DataFolder, LOCAL_ADMIN } from '@muster/local-stack';
import { createLogger } from '@muster/logging';
import type { Readiness } from '@muster/observability';
import { MongoSnapshotStore } from '@muster/projections';
import { openLogAt, type LogAddress } from './log-address';
import type { Stats } from './stats';
import { load, type Call, type Calls, type LoadLimit } from './load';
import type { Server, Stack } from './stack';
import { creations } from './requests';

/** A Muster server with its own log and database, and a rate limit too high to reach. */
export class Installation {
  server!: Server;
  client!: Muster;
  private readonly name = `bench_${randomBytes(4).toString('hex')}`;
  private readonly key = randomBytes(32).toString('base64');

  private constructor(
    private readonly stack: Stack,
    readonly agents: number,
    private readonly eventStoreUrl?: string,
  ) {}

  static async withAgents(stack: Stack, agents: number, eventStoreUrl?: string): Promise<Installation> {
    const installation = new Installation(stack, agents, eventStoreUrl);
    await installation.start();
    await installation.client.createWorkspace({ body: { id: 'bench', name: 'Bench' } });
    await installation.write(creations(), { calls: agents });
    return installation;
  }

  /** Gives the milliseconds until it is ready. */
  async start({ role, nodeFlags }: { role?: ProcessRole; nodeFlags?: string[] } = {}): Promise<number> {
    const began = performance.now();
    this.server = await this.addProcess(role, nodeFlags);
    this.client = connect({ url: this.server.url, token: this.stack.token, retries: 0 });
    while (!(await this.isReady())) await sleep(1_000);
    return performance.now() - began;
  }

  /** Without a role, the process has them all. */
  addProcess(role?: ProcessRole, nodeFlags: string[] = []): Promise<Server> {
    const settings = {
      MUSTER_ROLES: role,
      MUSTER_DATA_DIR: join(this.stack.folder, this.name),
      MUSTER_ADMINS: LOCAL_ADMIN.subject,
      MUSTER_KEYS: this.key,
      MUSTER_RATE_LIMIT: '1000000',
      MONGODB_URL: this.stack.mongoUrl(this.name),
      EVENTSTORE_URL: this.eventStoreUrl,
      EVENTSTORE_STREAM_PREFIX: `${this.name}.`,
      LOG_LEVEL: 'warn',
    };
    return this.stack.serve('apps/api/src/main.js', 'Muster is at', settings, nodeFlags);
  }

  /** Muster also gives its address, unready, if a projector has failed or a store is too busy to answer a probe. */
  private async isReady(): Promise<boolean> {
    const { status, projections } = (await (await fetch(`${this.server.url}/health/ready`)).json()) as Readiness;
    const failed = projections.find(({ state }) => state === 'failed');
    if (failed) throw new Error(`The projection ${failed.name} has failed.`);
    return status === 'ready';
  }

  async restart(): Promise<number> {
    await this.server.stop();
    return this.start();
  }

  /** Without the saved cache of states, which a start on an empty database does not load either. */
  async restartCold(): Promise<number> {
    await this.server.stop();
    await this.stack.withDatabase(this.name, (db) => db.collection('snapshots').deleteMany());
    return this.start();
  }

  read(calls: Calls, limit: LoadLimit): Promise<Stats> {
    return load({ url: this.server.url, token: this.stack.token }, calls, limit);
  }

  /** The clock runs until every projection and reactor has caught up. */
  write(calls: Calls, limit: LoadLimit): Promise<Stats> {
    return load({ url: this.server.url, token: this.stack.token, settle: () => this.settle() }, calls, limit);
  }

  /** For calls that should each store `eventsEach` events, which are what it counts. No-ops are fast, and left out. */
  async store(next: () => Call, limit: LoadLimit, eventsEach = 1): Promise<Stats> {
    const before = await this.events();
    const stats = await this.write(next, limit);
    const count = Math.min((await this.events()) - before, stats.count * eventsEach);
    return { ...stats, count, perSecond: (stats.perSecond * count) / stats.count };
  }

  async settle(): Promise<void> {
    while ((await this.client.all('listProjections')).some(({ lagMs, percent }) => lagMs > 0 || percent < 100))
      await sleep(20);
  }

  async events(): Promise<number> {
    return Math.max(...(await this.client.all('listProjections')).map(({ events }) => events));
  }

  /** The next start then rebuilds every read model. */
  async stopAndDropDatabase(): Promise<void> {
    await this.server.stop();
    await this.stack.withDatabase(this.name, (db) => db.dropDatabase());
  }

  /** `bare` is a separate log of the same kind, which Muster does not read. */
  logAddress(which: 'own' | 'bare'): LogAddress {
    const name = which === 'own' ? this.name : `${this.name}_bare`;
    return this.eventStoreUrl
      ? { url: this.eventStoreUrl, prefix: `${name}.` }
      : { file: new DataFolder(join(this.stack.folder, name)).eventsFile };
  }

  openLog(which: 'own' | 'bare'): EventLog {
    return openLogAt(this.logAddress(which));
  }

  async saveSnapshots(version: number, byStream: Map<string, Snapshot>): Promise<void> {
    await this.stack.withDatabase(this.name, async (db) => {
      const store = new MongoSnapshotStore(db, new Keyring([Buffer.from(this.key, 'base64')]), createLogger('debug'));
      for (const [stream, snapshot] of byStream) {
        store.save(stream, version, snapshot);
        await store.flush();
      }
    });
  }
}
