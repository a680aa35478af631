import { join } from 'node:path';
import type { Stats } from './stats';
import type { Installation } from './installation';
import { CpuMeter } from './cpu-meter';
import { CpuSamples } from './cpu-samples';
import type { Server, Stack } from './stack';

type Scenario<T = Stats> = () => Promise<T>;

/** Implements `--profile`, and does nothing without that option. */
export class Profile {
  private readonly meter?: CpuMeter;
  private readonly samples = new CpuSamples();

  constructor(
    private readonly stack: Stack,
    isWanted: boolean,
  ) {
    this.meter = isWanted ? new CpuMeter(stack.mongodPid) : undefined;
  }

  /** Runs the work, and measures its CPU time, which does not slow it. */
  measure<T extends { count: number }>(name: string, served: { server: Server }, work: Scenario<T>): Promise<T> {
    return this.meter ? this.meter.measure(name, () => served.server.pid, work) : work();
  }

  metered<Name extends string, T extends { count: number }>(
    served: { server: Server },
    scenarios: Record<Name, Scenario<T>>,
  ): Record<Name, Scenario<T>> {
    const wrapped = Object.entries<Scenario<T>>(scenarios).map(([name, work]) => [
      name,
      () => this.measure(name, served, work),
    ]);
    return Object.fromEntries(wrapped) as typeof scenarios;
  }

  /** Sampling slows the server, so it runs separately, in a new process and after a warm-up. */
  async sample(muster: Installation, scenarios: Record<string, Scenario>): Promise<void> {
    await this.underProfiler(muster, async (start) => {
      await start();
      for (const [name, work] of Object.entries(scenarios)) {
        await work();
        await this.samples.during(name, work);
      }
    });
  }

  async sampleRebuild(muster: Installation): Promise<void> {
    await this.underProfiler(muster, async (start) => {
      await muster.stopAndDropDatabase();
      await this.samples.during('Rebuild', start);
    });
  }

  print(rounds: number): void {
    if (!this.meter) return;
    this.meter.print(rounds);
    this.samples.print();
  }

  private async underProfiler(muster: Installation, work: (start: Scenario<unknown>) => Promise<void>): Promise<void> {
    if (!this.meter) return;
    const [{ folder }, file] = [this.stack, 'samples.json'];
    await muster.server.stop();
    const nodeFlags = ['--cpu-prof', `--cpu-prof-dir=${folder}`, `--cpu-prof-name=${file}`];
    await work(() => muster.start({ nodeFlags }));
    await muster.server.stop();
    this.samples.take(join(folder, file));
  }
}
