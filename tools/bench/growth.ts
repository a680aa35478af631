import { Installation } from './installation';
import type { Options } from './main';
import { Profile } from './profile';
import { BATCH_REPORTS, reportBatches } from './requests';
import type { Stack } from './stack';
import { atMost, printTable, printTargets, runRounds } from './stats';
import { AGENTS, BATCH_CONNECTIONS, prepareWorkloads, rebuildRate, type Workloads } from './workloads';

const STEP_EVENTS = 250_000;

/** Compares the same work on two installations, one with ten times the events of the other. */
export async function growth(stack: Stack, options: Options): Promise<void> {
  const { events, rounds, seconds, eventStoreUrl } = options;
  const profile = new Profile(stack, options.profile);
  const small = await populate(stack, Math.round(events / 10), options);
  // On a shared EventStoreDB, a later rebuild would have to read past the large installation's events.
  const smallRebuild = await rebuildRate(small, profile, 1);
  const large = await populate(stack, events, options);
  const largeRebuild = await rebuildRate(large, profile, 1);
  const [onSmall, onLarge] = [await prepareWorkloads(small, seconds), await prepareWorkloads(large, seconds)];

  const rows: [string, number, number][] = [];
  for (const name of Object.keys(onSmall) as (keyof Workloads)[]) {
    const stats = await runRounds(rounds, {
      ...profile.metered(small, { [`${name}, small`]: onSmall[name] }),
      ...profile.metered(large, { [`${name}, large`]: onLarge[name] }),
    });
    rows.push([name, ...(Object.values(stats).map(({ perSecond }) => perSecond) as [number, number])]);
  }
  rows.push(['Rebuild', smallRebuild, largeRebuild]);

  printTable(['Per second', ...[events / 10, events].map((count) => `${count.toLocaleString('en')} events`)], rows);
  const target = eventStoreUrl ? 1.2 : 1.1;
  printTargets(rows.map(([name, before, after]) => atMost(`${name}, large / small cost`, before / after, target)));
  profile.print(rounds);
}

/** Writes all events through the API. */
async function populate(stack: Stack, events: number, { eventStoreUrl }: Options): Promise<Installation> {
  const installation = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  // Ten runs in a row per agent are quicker to store, and leave the same history.
  const next = reportBatches(AGENTS, 10);
  for (let remaining; (remaining = events - (await installation.events())) > BATCH_REPORTS;) {
    const calls = Math.floor(Math.min(remaining, STEP_EVENTS) / BATCH_REPORTS);
    const { perSecond } = await installation.store(next, { calls, connections: BATCH_CONNECTIONS }, BATCH_REPORTS);
    console.error(
      `growing: ${remaining} events to go, ${perSecond.toFixed(0)}/s, ${installation.server.residentMb.toFixed(0)} MB`,
    );
  }
  return installation;
}
