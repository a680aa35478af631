import fc from 'fast-check';
import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { times } from '../support/services';

const muster = useMuster();
let admin, runner, agents, exported;

// Reports have no audit documents of their own, so the list merges two sources. The export reads the log alone.
beforeAll(async () => {
  admin = await muster.workspace();
  runner = await admin.member('runner');
  agents = await Promise.all(times(3, () => admin.createAgent()));
  for (const [wave, stepMs] of [0, 0, 400, -1_500, 2_000, 0, -300, 5_000].entries()) {
    muster.clock.advance(stepMs);
    const reports = times(9, (index) => ({
      agentId: agents[index % 3].id,
      runId: `r${wave}-${index}`,
      status: 'running',
    }));
    await ok((wave % 2 ? admin : runner).post('/v1/run-reports', { reports }));
    await ok(admin.patch(`agents/${agents[wave % 3].id}`, { title: `Wave ${wave}` }));
    await runner.report(agents[0], `single${wave}`);
  }
  const lines = (await admin.read('audit/export?format=ndjson')).trim().split('\n');
  const listedTypes = new Set((await admin.list('audit?excludeType=AuditExported')).map(({ type }) => type));
  exported = lines
    .map((line) => JSON.parse(line))
    .filter(({ type }) => listedTypes.has(type))
    .map(({ id, type, metadata: { time, actor, agentId, correlationId } }) => ({
      id,
      type,
      time,
      actor,
      agentId,
      correlationId,
    }));
});

it('lists what the log holds, newest first, for any filter and size of page', async () => {
  const oneOf = (values) => fc.constantFrom(...new Set(values));
  const filters = fc.record(
    {
      agentId: oneOf(agents.map(({ id }) => id)),
      actor: oneOf(exported.map(({ actor }) => actor.id)),
      type: oneOf(['RunLogged', 'ProfileEdited', 'RunLogged,ProfileEdited']),
      from: oneOf(exported.map(({ time }) => time)),
      to: oneOf(exported.map(({ time }) => time)),
    },
    { requiredKeys: [] },
  );
  const byRequest = fc.record({ correlationId: oneOf(exported.map(({ correlationId }) => correlationId)) });
  const newestFirst = exported.toReversed().sort((a, b) => b.time.localeCompare(a.time));
  expect(newestFirst.filter(({ type }) => type === 'RunLogged')).toHaveLength(80);

  const property = fc.asyncProperty(
    fc.oneof(filters, filters, byRequest),
    fc.integer({ min: 2, max: 40 }),
    async (filter, limit) => {
      fc.pre(!(filter.from >= filter.to));
      const wanted = newestFirst.filter(
        ({ agentId, actor, type, time, correlationId }) =>
          agentId === (filter.agentId ?? agentId) &&
          actor.id === (filter.actor ?? actor.id) &&
          correlationId === (filter.correlationId ?? correlationId) &&
          (filter.type ?? type).split(',').includes(type) &&
          time >= (filter.from ?? '') &&
          time < (filter.to ?? '9'),
      );
      expect(await admin.list(`audit?excludeType=AuditExported&${new URLSearchParams(filter)}`, limit)).toMatchObject(
        wanted,
      );
    },
  );
  await fc.assert(property, { seed: 20, numRuns: 60, examples: [[{}, 1]] });
});
