import { randomUUID } from 'node:crypto';
import { agentStream } from '@muster/agents';
import { Projections } from '@muster/projections';
import { AuditProjection } from '../../libs/consumers/audit/src/entries/audit.projection';
import { CatchUpReader } from '../../libs/platform/projections/src/catch-up-reader';
import { ok, refusal } from '../support/api';
import { readModelsIn, untilQuiet } from '../support/inspect';
import { TestMuster } from '../support/muster';
import { eventually, silent, times } from '../support/services';

let muster, admin, agent;

beforeEach(async () => {
  muster = await new TestMuster().start();
  admin = await muster.workspace();
  agent = await admin.createAgent();
});
afterEach(() => muster.stop());

const statusOf = async (wanted) => (await admin.read('projections')).items.find(({ name }) => name === wanted);

it('rebuilds beside the live projection, while reads go on and show every write', async () => {
  for (let wave = 0; wave < 25; wave++) {
    await Promise.all(times(50, (index) => admin.report(agent, `r${50 * wave + index}`, { costCents: 1 })));
  }
  await untilQuiet(muster.url);
  const { db } = muster.platform;
  const { _id, live } = await db.collection('projections').findOne({ name: 'presence' });
  await db.collection(`${_id}.${live.id}.runs`).deleteOne({ 'run.id': 'r7' });

  // Sharing the catch-up reader, it could wait for a slower rebuild, and its live reads with it.
  const sharing = jest.spyOn(CatchUpReader.prototype, 'withNext');
  expect(await admin.post('projections/presence/rebuild')).toMatchObject({
    status: 202,
    body: { rebuild: { percent: expect.any(Number) } },
  });
  for (let spent = 1251; (await statusOf('presence')).rebuild; spent++) {
    await admin.report(agent, `r${spent}`, { costCents: 1 });
    expect(await admin.list('presence')).toMatchObject([{ spentCents: spent }]);
  }
  expect(await admin.read(`agents/${agent.id}/runs/r7`)).toMatchObject({ costCents: 1 });
  expect(sharing).not.toHaveBeenCalled();
  expect(await admin.post('projections/org-intents/rebuild')).toMatchObject(refusal(409, 'not_rebuildable'));
});

it('builds a new version of a projection by itself, while the old one serves the earlier release', async () => {
  const release = (version) => {
    class Titles {
      name = 'titles';
      version = version;
      streams = [agentStream];
      indexes = { titles: [] };
      project = (events, { titles }) => events.forEach(({ id }) => titles.set({ _id: id, version }));
    }
    const projections = new Projections({ ...muster.platform, logger: silent });
    projections.add(new Titles());
    projections.start();
    const read = () => projections.read(Titles, {}, ({ titles }) => titles.distinct('version'));
    return { projections, versions: () => eventually(read) };
  };
  const old = release(1);
  expect(await old.versions()).toEqual([1]);
  const next = release(2);
  expect([await next.versions(), await old.versions()]).toEqual([[2], [1]]);
  await Promise.all([old.projections.stop(), next.projections.stop()]);
});

it('gives the same read models after the database is dropped under it, and never an empty answer', async () => {
  await admin.report(agent, 'r', { costCents: 1 });
  await untilQuiet(muster.url);
  const before = await readModelsIn(muster.env.MONGODB_URL);
  await muster.platform.db.dropDatabase();
  const { status, body } = await admin.get('agents');
  expect(status === 503 || body.items.length === 1).toBe(true);
  await untilQuiet(muster.url);
  expect(await readModelsIn(muster.env.MONGODB_URL)).toEqual(before);
});

it('stops a projector that has a bug, shows it, and fails no write and no other read', async () => {
  const bug = jest.spyOn(AuditProjection.prototype, 'project').mockRejectedValue(new TypeError('A bug.'));
  await admin.report(agent, 'r', { costCents: 1 });

  await eventually(async () => expect(await statusOf('audit')).toMatchObject({ state: 'failed', failure: 'A bug.' }));
  await ok(admin.patch(`agents/${agent.id}`, { title: 'Still writable' }));
  expect(await admin.list('agents')).toMatchObject([{ title: 'Still writable' }]);
  expect(await admin.get('audit')).toMatchObject(refusal(503, 'read_model_behind'));

  const { status, body } = await admin.get('/health/ready');
  expect([status, body.projections.find(({ name }) => name === 'audit')]).toMatchObject([503, { state: 'failed' }]);
  expect(body.projections.find(({ name }) => name === 'audit').lagMs).toBeGreaterThan(0);
  expect(await admin.read('/metrics')).toContain('muster_projector_failed{name="audit"} 1');

  bug.mockRestore();
  await eventually(async () => expect(await statusOf('audit')).toMatchObject({ state: 'live', failure: null }));
});

it('mends a projection that is stuck on a lost document, by a rebuild', async () => {
  await untilQuiet(muster.url);
  const { db } = muster.platform;
  const { _id, live } = await db.collection('projections').findOne({ name: 'presence' });
  await db.collection(`${_id}.${live.id}.presence`).deleteMany();
  await admin.report(agent, 'r', { costCents: 1 });
  await eventually(async () => expect(await statusOf('presence')).toMatchObject({ state: 'failed' }));

  await ok(admin.post('projections/presence/rebuild'));
  await eventually(async () => expect(await admin.list('presence')).toMatchObject([{ spentCents: 1 }]));
  expect(await statusOf('presence')).toMatchObject({ state: 'live', failure: null, rebuild: null });
});

it('counts requests, appends, conflicts and lag for Prometheus, with no id in their labels', async () => {
  await admin.read(`agents/${agent.id}`);
  const { log } = muster.platform;
  const stale = {
    stream: `agent-${admin.workspaceId}:${agent.id}`,
    expectedRevision: 7,
    events: [{ id: randomUUID(), type: 'X', data: {}, metadata: {} }],
  };
  await expect(log.append(stale)).rejects.toThrow(/not at revision/);

  const metrics = await admin.read('/metrics');
  expect(metrics).toContain(
    'muster_http_request_duration_seconds_count{method="GET",route="/v1/admin/agents/:id",status="200"} 1',
  );
  expect(metrics).toContain('muster_events_appended_total{type="AgentCreated"}');
  expect(metrics).toContain('muster_append_duration_seconds_count{category="agent",outcome="conflict"} 1');
  expect(metrics).toMatch(/^muster_append_conflicts_total [1-9]/m);
  expect(metrics).toMatch(/^muster_projector_lag_seconds{name="registry"} [\d.]+$/m);
  expect(metrics).not.toContain(agent.id);
  const byWorkspace = /^muster_(spent_cents|agents|budget_stopped_agents|emergency_stop|waiting_approvals){.*/gm;
  expect(metrics.replace(byWorkspace, '')).not.toContain(admin.workspaceId);
});
