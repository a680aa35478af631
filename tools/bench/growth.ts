import { atMost, inTurns, median, printTable, printTargets, type Figures } from './figures';
import { Installation } from './installation';
import type { Call } from './load';
import type { Options } from './main';
import { Profile } from './profile';
import { soak } from './soak';
import type { Stack } from './stack';
import { around, edits, reports } from './work';

const STEP = 100_000;

/** Two installations, one with ten times the agents and the events of the other, taking turns. */
export async function growth(stack: Stack, options: Options): Promise<void> {
  const { events, rounds } = options;
  const small = await grown(stack, Math.round(events / 10), options);
  const large = await grown(stack, events, options);
  const asOf = new Date().toISOString();

  type Work = (installation: Installation) => () => Promise<Figures>;
  const reading =
    (path: (agentId: string) => string): Work =>
    (installation) => {
      const calls = around(installation.agents, (id): Call => ({
        method: 'GET',
        path: `/v1/admin/${path(id)}`,
      }));
      return () => installation.read(calls, { seconds: 2 });
    };
  // By count and not by time, so that the small one stays small.
  const writing =
    (callsFor: typeof edits, calls: number): Work =>
    (installation) => {
      const next = callsFor(installation.agents);
      return () => installation.write(next, { calls });
    };
  const works: Record<string, Work> = {
    'First page of the list': reading(() => 'agents'),
    'First page of presence': reading(() => 'presence'),
    'First page of the audit log': reading(() => 'audit'),
    '`asOf` of one agent': reading((id) => `agents/${id}?asOf=${asOf}`),
    'Run reports': writing(reports, 5_000),
    'Profile edits': writing(edits, 2_000),
  };
  const profile = new Profile(stack, options.profile);
  const rows: [string, number, number][] = [];
  for (const [name, work] of Object.entries(works)) {
    const figures = await inTurns(rounds, {
      ...profile.metered(small, { [`${name}, small`]: work(small) }),
      ...profile.metered(large, { [`${name}, large`]: work(large) }),
    });
    rows.push([name, ...(Object.values(figures).map(({ perSecond }) => perSecond) as [number, number])]);
  }
  const starts: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    starts[0].push(await small.restart());
    starts[1].push(await large.restart());
  }
  await small.server.stop();

  const [smallStart, largeStart] = [median(starts[0]), median(starts[1])];
  const sizes = [events / 10, events].map((count) => `${count.toLocaleString('en')} events`);
  printTable(['Per second', ...sizes], [...rows, ['Start-up, in ms', smallStart, largeStart]]);
  printTargets([
    ...rows.map(([name, before, after]) => atMost(`${name}, slower by`, before / after, 1.3)),
    atMost('Start-up, slower by', largeStart / smallStart, 1.3),
  ]);
  if (options.soakMinutes > 0) await soak(large, options.soakMinutes);

  for (const [size, installation] of Object.entries({ small, large }))
    await profile.sample(installation, { [`Run reports, ${size}`]: writing(reports, 20_000)(installation) });
  profile.print(rounds);
}

/** With an agent for each hundred events, all of which come through the API. */
async function grown(stack: Stack, events: number, { eventStoreUrl }: Options): Promise<Installation> {
  const installation = await Installation.withAgents(stack, Math.round(events / 100), eventStoreUrl);
  // Ten runs in a row are quicker to project, and leave the same history.
  const next = reports(installation.agents, 10);
  for (let lacking; (lacking = events - (await installation.events())) > 100;) {
    const { perSecond } = await installation.write(next, { calls: Math.min(lacking, STEP) });
    console.error(
      `growing: ${lacking} events to go, ${perSecond.toFixed(0)}/s, ${installation.server.residentMb.toFixed(0)} MB`,
    );
  }
  return installation;
}
