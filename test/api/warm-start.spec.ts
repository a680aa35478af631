import { MIN_WARM_STREAMS } from '../../libs/platform/event-store/src/streams/warm-start';
import { ok } from '../support/api';
import { TestMuster } from '../support/muster';
import { times } from '../support/services';

const muster = new TestMuster();
let admin, agents;

beforeAll(async () => {
  admin = await (await muster.start()).workspace();
  agents = [];
  while (2 * agents.length < MIN_WARM_STREAMS) {
    const some = await Promise.all(times(50, () => admin.createAgent()));
    const reports = some.map(({ id }) => ({ agentId: id, runId: 'r', status: 'running', costCents: 1 }));
    await ok(admin.post('/v1/run-reports', { reports }));
    agents.push(...some);
  }
});
afterAll(() => muster.stop());

it('serves the agents that were in use without reading their streams', async () => {
  await muster.restart();
  const reads = jest.spyOn(muster.platform.log, 'readStream');
  const some = agents.slice(100, 120);
  for (const agent of some)
    expect(await admin.report(agent, 's', { costCents: 1 })).toMatchObject({ budget: { spentCents: 2 } });
  expect(reads.mock.calls.filter(([stream]) => some.some(({ id }) => stream.includes(id)))).toEqual([]);
});

it('has what another process wrote since the cache was saved', async () => {
  const other = await new TestMuster({ ...muster.env, PORT: '0' }).start();
  await muster.stop();
  await ok(admin.at(other.url).patch(`agents/${agents[0].id}`, { persona: 'Changed meanwhile.' }));
  await muster.start();
  expect(JSON.stringify(await admin.read(`/v1/agents/${agents[0].id}/prompt`))).toContain('Changed meanwhile.');
  await other.stop();
});
