import type { Installation } from './installation';
import { load } from './load';
import { onePerAgent, PERSONA, repeated, roundRobin } from './requests';
import type { Server, Stack } from './stack';
import type { Stats } from './stats';

export interface CrudService {
  server: Server;
  workloads: Record<`Baseline ${'read' | 'write' | 'page of presence' | 'page of agents'}`, () => Promise<Stats>>;
}

/** Starts the baseline, with as many agents as Muster has, and the items of Muster's own lists. */
export async function startCrudService(stack: Stack, muster: Installation, seconds: number): Promise<CrudService> {
  const server = await stack.serve('tools/bench/baseline.js', 'Listening', { MONGODB_URL: stack.mongoUrl('baseline') });
  const crud = { url: server.url, token: stack.token };
  let version = 0;
  const updates = (fields: object): ReturnType<typeof roundRobin> =>
    roundRobin(muster.agents, (id) => ({
      method: 'PUT',
      path: `/agents/${id}`,
      body: { title: `${version++}`, ...fields },
    }));
  await load(crud, updates({ persona: PERSONA }), { calls: muster.agents });

  const lists = { presence: await muster.client.all('listPresence'), agents: await muster.client.all('listAgents') };
  await stack.withDatabase('baseline', async (db) => {
    for (const [list, items] of Object.entries(lists)) {
      await db.collection(`list.${list}`).createIndex({ name: 1 });
      await db.collection(`list.${list}`).insertMany(items);
    }
  });

  const reads = onePerAgent(muster.agents, (id) => ({ method: 'GET', path: `/agents/${id}` }));
  return {
    server,
    workloads: {
      'Baseline read': () => load(crud, reads, { seconds }),
      'Baseline page of presence': () => load(crud, repeated('/lists/presence'), { seconds }),
      'Baseline page of agents': () => load(crud, repeated('/lists/agents'), { seconds }),
      'Baseline write': () => load(crud, updates({}), { seconds }),
    },
  };
}
