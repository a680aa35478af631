import type { Installation } from './installation';
import type { Profile } from './profile';
import {
  BATCH_REPORTS,
  HIGH_CAP,
  holdsAndSettlements,
  onePerAgent,
  promptOf,
  repeated,
  reportBatches,
  reports,
} from './requests';
import type { Stats } from './stats';

export const AGENTS = 1_000;

const BATCH_AGENTS = 50;
const POOL_AGENTS = 100;

/** A client sends one batch at a time, so this many stand for as many runners. */
export const BATCH_CONNECTIONS = 4;

export type Workloads = Record<
  | 'Prompt fetch'
  | 'Page of presence'
  | 'Page of agents'
  | 'Single reports'
  | 'Reports in batches'
  | 'A hold with its settlement',
  () => Promise<Stats>
>;

/** The kinds of work that have targets, each to be run for `seconds` at a time. It adds the agents of a pool. */
export async function prepareWorkloads(muster: Installation, seconds: number): Promise<Workloads> {
  const pool = await muster.client.createBudgetPolicy({ body: { monthlyBudgetCents: HIGH_CAP, scope: 'pooled' } });
  for (let index = 0; index < POOL_AGENTS; index++) {
    const id = `pooled-agent-${index}`;
    await muster.client.putAgent({ id, body: { name: id, title: 'Analyst', budgetPolicyId: pool.id } });
  }
  const [single, batched, held] = [
    reports(muster.agents),
    reportBatches(BATCH_AGENTS),
    holdsAndSettlements(POOL_AGENTS, 'pooled-'),
  ];
  const prompts = onePerAgent(muster.agents, promptOf);
  return {
    'Prompt fetch': () => muster.read(prompts, { seconds }),
    'Page of presence': () => muster.read(repeated('/v1/admin/presence'), { seconds }),
    'Page of agents': () => muster.read(repeated('/v1/admin/agents'), { seconds }),
    'Single reports': () => muster.store(single, { seconds }),
    'Reports in batches': () => muster.store(batched, { seconds, connections: BATCH_CONNECTIONS }, BATCH_REPORTS),
    async 'A hold with its settlement'() {
      const stats = await muster.write(held, { seconds });
      return { ...stats, count: stats.count / 2, perSecond: stats.perSecond / 2 };
    },
  };
}

/** Events per second from an empty database to ready, excluding the normal start-up time. */
export async function rebuildRate(muster: Installation, profile: Profile): Promise<number> {
  const [count, startMs] = [await muster.events(), await muster.restartCold()];
  await muster.stopAndDropDatabase();
  const { ms } = await profile.measure('Rebuild', muster, async () => ({ count, ms: await muster.start() }));
  console.error(`rebuild: ${ms.toFixed(0)} ms, and ${startMs.toFixed(0)} ms for an ordinary start`);
  return (1000 * count) / (ms - startMs);
}
