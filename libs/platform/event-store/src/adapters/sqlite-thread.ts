import { sleep } from '@muster/async';
import { Piscina } from 'piscina';
import { LOG_TIMEOUT_MS, logUnavailable } from '../event-log';
import type * as Worker from './sqlite-worker';

const BUSY_PAUSE_MS = 6;

type Calls = typeof Worker;
type Result<Name extends keyof Calls> = ReturnType<Calls[Name]> extends Worker.Answer<infer T> ? T : never;

/** A thread with one connection to the embedded log. SQLite's calls are synchronous, and would hold up every request. */
export class SqliteThread {
  private readonly pool: Piscina;
  private isClosed = false;

  constructor(file: string) {
    this.pool = new Piscina({
      filename: require.resolve('#sqlite-worker'),
      workerData: file,
      minThreads: 1,
      maxThreads: 1,
      // Calls then wait in the thread's own queue, and need no turn of the main thread between them.
      concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
      recordTiming: false,
    });
  }

  /** Tries again while another process has the lock. */
  async call<Name extends keyof Calls>(name: Name, ...[input]: Parameters<Calls[Name]>): Promise<Result<Name>> {
    for (const deadline = performance.now() + LOG_TIMEOUT_MS; ; await sleep(Math.random() * BUSY_PAUSE_MS)) {
      if (this.isClosed) throw logUnavailable(new Error('The log is closed.'));
      const answer = (await this.pool.run(input, { name })) as Worker.Answer<Result<Name>>;
      if ('value' in answer) return answer.value;
      if (!answer.code.startsWith('SQLITE_BUSY') || performance.now() > deadline)
        throw logUnavailable(Object.assign(new Error(answer.message), { code: answer.code }));
    }
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    const closing = this.call('close');
    this.isClosed = true;
    await closing.finally(() => this.pool.destroy());
  }
}
