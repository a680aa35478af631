import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { printTable } from './stats';

const US_PER_TICK = 10_000;
const COLUMNS = ['Main thread', 'Other threads', '`mongod`', 'Load generator', 'All else'];

/** Measures the CPU time of each scenario. It reads `/proc`, so it needs Linux. */
export class CpuMeter {
  private readonly turns = new Map<string, { count: number; times: number[] }[]>();

  constructor(private readonly mongodPid: number) {}

  /** `serverPid` is a function because the work may start the server. */
  async measure<T extends { count: number }>(
    name: string,
    serverPid: () => number | undefined,
    work: () => Promise<T>,
  ): Promise<T> {
    const before = this.times(serverPid());
    const result = await work();
    const times = this.times(serverPid()).map((time, column) => time - (before[column] ?? 0));
    this.turns.set(name, [...(this.turns.get(name) ?? []), { count: result.count, times }]);
    return result;
  }

  /** Averages the last `rounds` measurements, which excludes the warm-up. */
  print(rounds: number): void {
    const rows = [...this.turns].map(([name, all]) => {
      const turns = all.slice(-rounds);
      const count = sum(turns.map((turn) => turn.count));
      const each = COLUMNS.map((_, column) => sum(turns.map(({ times }) => times[column] ?? 0)) / count);
      return [name, ...[...each, sum(each)].map(Math.round)];
    });
    printTable(['Processor time for one, in µs', ...COLUMNS, 'In all'], rows);
  }

  private times(server: number | undefined): number[] {
    const [main, whole] = server ? [mainThreadTime(server), timeOf(server)] : [0, 0];
    const known = [main, whole - main, timeOf(this.mongodPid), timeOf(process.pid)];
    const busy = 1_000 * sum(cpus().map(({ times }) => times.user + times.nice + times.sys + times.irq));
    return [...known, busy - sum(known)];
  }
}

/** In µs, since the process began. */
export function mainThreadTime(pid: number): number {
  return timeOf(`${pid}/task/${pid}`);
}

function timeOf(task: number | string): number {
  const fields = readFileSync(`/proc/${task}/stat`, 'utf8').replace(/.*\) /, '').split(' ');
  return US_PER_TICK * (Number(fields[11]) + Number(fields[12]));
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
