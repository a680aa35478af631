import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataFolder, findMongod, freePort, LocalMongod, LocalProvider } from '@muster/local-stack';
import { createLogger } from '@muster/logging';
import { MongoClient, type Db } from 'mongodb';

export class Server {
  constructor(
    private readonly child: ChildProcess,
    readonly url: string,
  ) {}

  /** Undefined once it has ended. */
  get pid(): number | undefined {
    return this.child.exitCode === null ? this.child.pid : undefined;
  }

  get residentMb(): number {
    return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(this.child.pid)])) / 1024;
  }

  async stop(): Promise<void> {
    if (this.child.exitCode === null && this.child.kill()) await once(this.child, 'exit');
  }
}

/** The mongod and OIDC provider that all servers share, in a temporary folder. */
export class Stack implements AsyncDisposable {
  private readonly servers: Server[] = [];

  private constructor(
    readonly folder: string,
    private readonly mongod: LocalMongod,
    private readonly provider: LocalProvider,
    readonly token: string,
  ) {}

  static async start(): Promise<Stack> {
    const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'));
    const data = new DataFolder(join(folder, 'shared'));
    const mongod = new LocalMongod(await findMongod(console.error), data, createLogger('error'));
    await mongod.start();
    const provider = await LocalProvider.start(data, 'muster', ['http://127.0.0.1']);
    return new Stack(folder, mongod, provider, await provider.adminToken('1d'));
  }

  get mongodPid(): number {
    return Number(readFileSync(join(this.folder, 'shared', 'mongo', 'mongod.lock'), 'utf8'));
  }

  mongoUrl(database: string): string {
    return this.mongod.url.replace('/?', `/${database}?`);
  }

  withDatabase<T>(database: string, work: (db: Db) => Promise<T>): Promise<T> {
    const mongo = new MongoClient(this.mongoUrl(database));
    return work(mongo.db()).finally(() => mongo.close());
  }

  /** Starts a built script, and waits until it prints `ready`. */
  async serve(
    script: string,
    ready: string,
    settings: Record<string, string | undefined>,
    nodeFlags: string[] = [],
  ): Promise<Server> {
    const PORT = String(await freePort());
    const env = { PORT, OIDC_ISSUER: this.provider.issuer, ...settings };
    const child = spawn(process.execPath, [...nodeFlags, join('dist', script)], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const server = new Server(child, `http://127.0.0.1:${PORT}`);
    this.servers.push(server);
    await new Promise((resolve, reject) => {
      child.stdout.on('data', (output: Buffer) => output.includes(ready) && resolve(undefined));
      child.once('exit', () => reject(new Error(`${script} ended before it was ready.`)));
    });
    return server;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.servers.map((server) => server.stop()));
    await Promise.all([this.provider.stop(), this.mongod.stop()]);
    rmSync(this.folder, { recursive: true });
  }
}
