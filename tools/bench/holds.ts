import { randomUUID } from 'node:crypto';
import { Installation } from './installation';
import type { Options } from './main';
import { HIGH_CAP, HOLD, USED } from './requests';
import type { Stack } from './stack';
import { atMost, printTable, printTargets, runRounds, statsOf, type Stats } from './stats';

const CALLS = 500;
const POOL_AGENTS = 100;

/** Times what a hold and its settlement add to a model call, for one caller who uses the client. */
export async function holds(stack: Stack, { eventStoreUrl, rounds }: Options): Promise<void> {
  const muster = await Installation.withAgents(stack, POOL_AGENTS + 1, eventStoreUrl);
  const { client } = muster;

  async function call(id: string, runId: string): Promise<void> {
    const hold = await client.createHold({ id, runId, body: HOLD });
    await client.settleHold({ id, runId, holdId: hold.id, body: USED });
  }

  async function timeCalls(id: string): Promise<Stats> {
    const [runId, latencies, start] = [randomUUID(), [] as number[], performance.now()];
    while (latencies.length < CALLS) {
      const sent = performance.now();
      await call(id, runId);
      latencies.push(performance.now() - sent);
    }
    return statsOf(latencies, performance.now() - start);
  }

  const pool = await client.createBudgetPolicy({ body: { monthlyBudgetCents: HIGH_CAP, scope: 'pooled' } });
  for (let index = 1; index <= POOL_AGENTS; index++) {
    await client.patchAgent({ id: `agent-${index}`, body: { budgetPolicyId: pool.id } });
    await call(`agent-${index}`, 'first');
  }
  await client.patchAgent({ id: 'agent-2', body: { dailyBudgetCents: HIGH_CAP, runBudgetCents: HIGH_CAP } });

  const stats = await runRounds(rounds, {
    'With a monthly cap': () => timeCalls('agent-0'),
    'In a pool': () => timeCalls('agent-1'),
    'With all four caps': () => timeCalls('agent-2'),
  });
  await muster.server.stop();
  printTable(
    ['A hold and its settlement', 'p50, ms', 'p99, ms'],
    Object.entries(stats).map(([name, { p50, p99 }]) => [name, p50, p99]),
  );
  if (!eventStoreUrl)
    printTargets([
      atMost('A hold and its settlement, p50', stats['With a monthly cap'].p50, 10, 'ms'),
      atMost('The same in a pool', stats['In a pool'].p50, 10, 'ms'),
    ]);
}
