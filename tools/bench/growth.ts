import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { activityStream } from '@muster/activity';
import { chunks } from '@muster/async';
import type { Snapshot } from '@muster/event-store';
import { Piscina } from 'piscina';
import { EVENTS_IN_A_ROW, type HistoryTask } from './history-worker';
import { Installation } from './installation';
import type { Options } from './main';
import { Profile } from './profile';
import { onePerAgent, promptOf, reports } from './requests';
import type { Stack } from './stack';
import { atMost, formatNumber, printTable, printTargets, runRounds } from './stats';
import { AGENTS, prepareWorkloads, type Workloads } from './workloads';

const EVENTS_PER_TURN = AGENTS * EVENTS_IN_A_ROW;

/** Compares the same work on two installations, one with ten times the events of the other. */
export async function growth(stack: Stack, options: Options): Promise<void> {
  const { rounds, seconds, eventStoreUrl } = options;
  const profile = new Profile(stack, options.profile);
  const turns = Math.ceil(options.events / 10 / EVENTS_PER_TURN);
  // On a shared EventStoreDB, a rebuild of the small one would later have to read past the large one's events.
  const small = await installationWith(stack, turns, profile, options);
  const large = await installationWith(stack, 10 * turns, profile, options);
  const [onSmall, onLarge] = [await warmedUp(small.muster, seconds), await warmedUp(large.muster, seconds)];

  const rows: [string, number, number][] = [];
  for (const name of Object.keys(onSmall) as (keyof Workloads)[]) {
    const stats = await runRounds(rounds, {
      ...profile.metered(small.muster, { [`${name}, small`]: onSmall[name] }),
      ...profile.metered(large.muster, { [`${name}, large`]: onLarge[name] }),
    });
    rows.push([name, ...(Object.values(stats).map(({ perSecond }) => perSecond) as [number, number])]);
  }
  rows.push(['Rebuild', small.rebuiltPerSecond, large.rebuiltPerSecond]);

  printTable(['Per second', ...[small, large].map(({ events }) => `${formatNumber(events)} events`)], rows);
  const target = eventStoreUrl ? 1.2 : 1.1;
  printTargets(rows.map(([name, before, after]) => atMost(`${name}, large / small cost`, before / after, target)));
  profile.print(rounds);
}

/** Fills the log while Muster is stopped, and times the start that builds the read models from it. */
async function installationWith(
  stack: Stack,
  turns: number,
  profile: Profile,
  { eventStoreUrl }: Options,
): Promise<{ muster: Installation; events: number; rebuiltPerSecond: number }> {
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  const startMs = await muster.restartCold();
  const events = (await muster.events()) + turns * EVENTS_PER_TURN;
  await muster.stopAndDropDatabase();
  console.error(`growth: storing ${formatNumber(events)} events`);
  await fillLog(muster, turns);

  console.error('growth: building their read models');
  const build = async (): Promise<{ count: number; ms: number }> => ({ count: events, ms: await muster.start() });
  const { ms } = await profile.measure(`Rebuild of ${formatNumber(events)}`, muster, build);
  const rebuiltPerSecond = (1000 * events) / (ms - startMs);
  console.error(`growth: built ${formatNumber(rebuiltPerSecond)} events a second`);
  return { muster, events, rebuiltPerSecond };
}

async function fillLog(muster: Installation, turns: number): Promise<void> {
  const [threads, version] = [availableParallelism(), activityStream.snapshot?.version ?? 0];
  const pool = new Piscina<HistoryTask, Map<string, Snapshot>>({
    filename: join(__dirname, 'history-worker.js'),
    name: 'writeHistory',
    maxThreads: threads,
  });
  const all = Array.from({ length: AGENTS }, (_, index) => `agent-${index}`);
  const tasks = [...chunks(all, Math.ceil(AGENTS / threads))].map(async (agentIds) =>
    muster.saveSnapshots(version, await pool.run({ log: muster.logAddress('own'), agentIds, turns })),
  );
  await Promise.all(tasks).finally(() => pool.destroy());
}

/** Loads every agent's streams first, which a process that had taken the reports would have in its cache. */
async function warmedUp(muster: Installation, seconds: number): Promise<Workloads> {
  await muster.write(onePerAgent(AGENTS, promptOf), { calls: 2 * AGENTS });
  await muster.write(reports(AGENTS), { calls: 2 * AGENTS });
  return prepareWorkloads(muster, seconds);
}
