import { mainThreadTime } from './cpu-meter';
import { Installation } from './installation';
import type { Options } from './main';
import { BATCH_REPORTS, reportBatches } from './requests';
import type { Stack } from './stack';
import { formatNumber, median, printTable } from './stats';
import { AGENTS, BATCH_CONNECTIONS } from './workloads';

/** Shows what a report costs each process of an installation that is split by role. It needs Linux. */
export async function roles(stack: Stack, { eventStoreUrl, rounds, seconds }: Options): Promise<void> {
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  await muster.server.stop();
  const servers = {
    'The first of two projectors': await muster.addProcess('projector'),
    'The second projector': await muster.addProcess('projector'),
    'The reactor': await muster.addProcess('reactor'),
    'An API process that gets no requests': await muster.addProcess('api'),
    'The API process that takes the reports': await muster.start({ role: 'api' }).then(() => muster.server),
  };
  const times = (): number[] => Object.values(servers).map(({ pid }) => mainThreadTime(pid as number));

  const batched = reportBatches(AGENTS, 10);
  const measured: { perSecond: number; costs: number[] }[] = [];
  for (let round = 0; round <= rounds; round++) {
    const before = times();
    const { count, perSecond } = await muster.store(
      batched,
      { seconds, connections: BATCH_CONNECTIONS },
      BATCH_REPORTS,
    );
    const costs = times().map((time, index) => (time - (before[index] as number)) / count);
    if (round > 0) measured.push({ perSecond, costs });
  }
  const rate = formatNumber(median(measured.map(({ perSecond }) => perSecond)));
  printTable(
    [`At ${rate} reports a second, in batches`, 'µs of its main thread for a report'],
    Object.keys(servers).map((name, index) => [name, median(measured.map(({ costs }) => costs[index] as number))]),
  );
}
