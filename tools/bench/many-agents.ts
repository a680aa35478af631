import { Installation } from './installation';
import type { Options } from './main';
import { reports } from './requests';
import type { Stack } from './stack';
import { median, printTable } from './stats';

const AGENTS = 10_000;

/** Times a restart, a page of the org chart and a snapshot, in a workspace of 10,000 agents that all report. */
export async function manyAgents(stack: Stack, { eventStoreUrl, rounds }: Options): Promise<void> {
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  const next = reports(AGENTS);
  // Each run is reported twice, so this many calls reach every agent.
  const everyAgentReports = async (): Promise<number> => {
    const { count, perSecond } = await muster.write(next, { calls: 2 * AGENTS });
    return (1000 * count) / perSecond;
  };
  await everyAgentReports();

  const rows: [string, number, number | string][] = [['Every agent reports a run', await everyAgentReports(), '']];
  const reads = {
    'A page of the org chart': () => muster.client.getOrgChart({ limit: 50 }),
    'The snapshot': async () => (await muster.client.response('getSnapshot')).body?.pipeTo(new WritableStream()),
  };
  for (const [name, read] of Object.entries(reads)) {
    const timings = [];
    while (timings.length < rounds) timings.push(await timeWithPings(muster, read));
    rows.push([name, median(timings.map(({ ms }) => ms)), median(timings.map(({ slowestPing }) => slowestPing))]);
  }
  rows.push(['A restart', await muster.restart(), '']);
  rows.push(['Every agent reports a run, after it', await everyAgentReports(), '']);
  rows.push(['A restart without the saved cache', await muster.restartCold(), '']);
  rows.push(['Every agent reports a run, after that', await everyAgentReports(), '']);
  printTable([`With ${AGENTS.toLocaleString('en')} agents`, 'ms', 'Slowest other request meanwhile, ms'], rows);
}

/** The slowest of the requests that are sent meanwhile shows for how long the work blocks the process. */
async function timeWithPings(
  { client }: Installation,
  work: () => Promise<unknown>,
): Promise<{ ms: number; slowestPing: number }> {
  const began = performance.now();
  const timing = { ms: 0, slowestPing: 0 };
  const working = work().finally(() => (timing.ms = performance.now() - began));
  while (timing.ms === 0) {
    const sent = performance.now();
    await client.getLiveness();
    timing.slowestPing = Math.max(timing.slowestPing, performance.now() - sent);
  }
  await working;
  return timing;
}
