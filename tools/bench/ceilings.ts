import { randomUUID } from 'node:crypto';
import type { EventLog, RecordedEvent } from '@muster/event-store';
import { startCrudService } from './crud-service';
import { delivery } from './delivery';
import { Installation } from './installation';
import { CONNECTIONS, load } from './load';
import type { Options } from './main';
import { edits, onePerAgent, promptOf, reports, roundRobin } from './requests';
import type { Stack } from './stack';
import { atLeast, atMost, printRates, printTargets, runRounds, statsOf, type Stats } from './stats';
import { AGENTS } from './workloads';

/** Compares Muster with the upper bounds for reads and writes, and times edits, a busy agent and delivery. */
export async function ceilings(stack: Stack, options: Options): Promise<void> {
  const { eventStoreUrl, rounds, seconds } = options;
  const [{ token }, extent] = [stack, { seconds }];
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  const [many, one, editing] = [reports(AGENTS), reports(1), edits(AGENTS)];
  await muster.write(many, { calls: 2 * AGENTS });
  const crud = await startCrudService(stack, muster, seconds);
  const BODY = JSON.stringify(await muster.client.getPrompt({ id: 'agent-0' }));
  const bare = await stack.serve('tools/bench/bare-http.js', 'Listening', { BODY });
  const prompts = onePerAgent(AGENTS, promptOf);

  const stats = await runRounds(rounds, {
    // The last round's edits have changed every prompt, so each is now rendered and stored.
    'Prompt fetch, first after an edit': () => muster.write(roundRobin(AGENTS, promptOf), { calls: AGENTS }),
    'Prompt fetch': () => muster.read(prompts, extent),
    '`node:http`': () => load({ url: bare.url, token }, prompts, extent),
    'Baseline write': crud.workloads['Baseline write'],
    'Reports, many agents': () => muster.store(many, extent),
    'Reports, one agent': () => muster.store(one, extent),
    'Profile edits': () => muster.store(editing, extent),
  });
  const rate = (name: keyof typeof stats): number => stats[name].perSecond;
  const delivered = await runRounds(rounds, {
    'Write to subscriber, as offered': () => delivery(muster, token, rate('Reports, many agents') / 2, seconds),
  });
  await Promise.all([crud.server.stop(), bare.stop(), muster.server.stop()]);

  printRates({ ...stats, ...(await appendCeiling(muster, options)), ...delivered });
  printTargets([
    atLeast('Prompt fetch / `node:http`', rate('Prompt fetch') / rate('`node:http`'), 0.5),
    atLeast('Reports on one agent / on many', rate('Reports, one agent') / rate('Reports, many agents'), 1),
    atLeast('Profile edits / baseline write', rate('Profile edits') / rate('Baseline write'), 0.6),
    atMost('Write to subscriber, p99', delivered['Write to subscriber, as offered'].p99, 50, 'ms'),
  ]);
}

async function appendCeiling(muster: Installation, { rounds, seconds }: Options): Promise<Record<string, Stats>> {
  const [own, bare] = [muster.openLog('own'), muster.openLog('bare')];
  try {
    const [sample] = (await own.readStream('activity-bench:agent-0', { limit: 1, backwards: true })).events;
    if (!sample) throw new Error('No report was stored.');
    return await runRounds(rounds, { 'Bare appends': () => bareAppends(bare, sample, seconds) });
  } finally {
    await Promise.all([own.close(), bare.close()]);
  }
}

/** The upper bound for a write: appends copies of one event directly to the log, one stream per writer. */
async function bareAppends(log: EventLog, { type, data, metadata }: RecordedEvent, seconds: number): Promise<Stats> {
  const latencies: number[] = [];
  const start = performance.now();
  const write = async (): Promise<void> => {
    const stream = `bare-${randomUUID()}`;
    for (let expectedRevision = -1; performance.now() - start < seconds * 1000; expectedRevision++) {
      const sent = performance.now();
      await log.append({ stream, expectedRevision, events: [{ id: randomUUID(), type, data, metadata }] });
      latencies.push(performance.now() - sent);
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, write));
  return statsOf(latencies, performance.now() - start);
}
