import { ok } from '../support/api';
import { readFeed } from '../support/feed';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin, owner;

beforeEach(async () => {
  admin = await muster.workspace();
  owner = await admin.member('admin');
  await ok(owner.put('agents/open', { name: 'open', title: 'T' }));
  await ok(
    owner.put('agents/hush', {
      name: 'hush',
      title: 'T',
      visibility: 'private',
      runtime_policy: { version: 1, interaction: { spawn_agent_ids: ['open'] } },
    }),
  );
});

it("does not show a private agent, or its space, in another agent's runs", async () => {
  const from = { agentId: 'hush', runId: 'hush-run' };
  await ok(owner.post('/v1/agents/hush/runs', { runId: from.runId, spaceId: 'hush-space' }));
  await ok(owner.post('/v1/agents/open/runs', { runId: 'handed', handoffFrom: from }));
  const [hush, open] = [await owner.asAgent({ id: 'hush' }), await owner.asAgent({ id: 'open' })];
  const child = await ok(hush.post('/v1/agents/hush/runs/hush-run/children', { agentId: 'open' }));

  const whole = [
    { spaceId: 'hush-space', child: { parent: from, root: from } },
    { spaceId: 'hush-space', handoffFrom: from },
  ];
  const fed = async (api) => (await readFeed(api, { types: 'RunLogged', agentId: 'open' })).reverse();
  expect(child).toMatchObject(whole[0]);
  expect(await owner.list('agents/open/runs')).toMatchObject(whole);
  expect((await fed(owner)).map(({ data }) => data.run)).toMatchObject(whole);

  expect(await fed(admin)).toMatchObject([
    { actorid: '(private)', data: { run: { spaceId: null, child: { parent: null, root: null, depth: 1 } } } },
    { actorid: owner.subject, data: { run: { spaceId: null, handoffFrom: null } } },
  ]);
  const answers = [
    await admin.report({ id: 'open' }, 'handed', {}),
    await open.report({ id: 'open' }, child.id, {}),
    await admin.list('runs'),
    await admin.read(`agents/open/runs/${child.id}`),
    await readFeed(admin),
  ];
  expect(JSON.stringify(answers)).not.toContain('hush');
});

it.each(['workspace', 'private'])(
  'does not show a private original in a clone that began with the visibility %s',
  async (visibility) => {
    const { id, clonedFrom } = await ok(owner.post('agents/hush/clone', { name: 'copy', visibility }));
    await ok(owner.patch(`agents/${id}`, { visibility: 'workspace' }));
    expect(clonedFrom).toEqual({ agentId: 'hush', version: 1 });
    expect(await owner.read(`agents/${id}`)).toMatchObject({ clonedFrom });

    const answers = [
      await admin.read(`agents/${id}`),
      await admin.read(`agents/${id}?asOf=2199-01-01`),
      await admin.read(`agents/${id}/versions/1`),
      await admin.list('agents'),
      await admin.list('agents?asOf=2199-01-01'),
      await ok(admin.patch(`agents/${id}`, { title: 'New' })),
      await admin.read('/v1/events/snapshot'),
      await readFeed(admin),
    ];
    expect(answers[0].clonedFrom).toBeNull();
    expect(JSON.stringify(answers)).not.toContain('hush');
  },
);

it("opens a private agent's audit trail, blame and prompts to auditors, and to no editor", async () => {
  const [auditor, editor] = [await admin.member('auditor'), await admin.member('editor')];
  const { prompt } = await ok(owner.post('/v1/agents/hush/runs', { runId: 'r' }));
  expect(await auditor.history('agentId=@hush')).toEqual(['AgentCreated', 'RunLogged']);
  expect(await auditor.read('audit/export?agentId=@hush&format=csv')).toContain('Created hush');
  expect((await auditor.read('agents/@hush/blame')).fields).toContainEqual(
    expect.objectContaining({ field: 'title', version: 1 }),
  );
  expect(await auditor.read('agents/@hush/runs/r/prompt')).toMatchObject({ prefix: prompt.prefix });

  for (const path of ['agents/hush/blame', 'agents/hush/runs/r/prompt'])
    expect([path, (await editor.get(path)).status]).toEqual([path, 404]);
  for (const path of ['agents/hush', '/v1/events?agentId=@hush'])
    expect([path, (await auditor.get(path)).status]).toEqual([path, 404]);
});

it('leaves it to the creator to resume a private agent that an admin has paused', async () => {
  await ok(admin.post('agents/hush/pause'));
  expect((await admin.post('agents/hush/resume')).status).toBe(404);
  expect(await ok(owner.post('agents/hush/resume'))).toMatchObject({ lifecycleStatus: 'active' });
});
