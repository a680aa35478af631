import { ok, refusal } from '../support/api';
import { useMuster } from '../support/muster';
import { newKey, OPERATOR, times } from '../support/services';

const muster = useMuster();
const runtime_policy = { version: 1, max_iterations: 8 };
let admin, first;

beforeEach(async () => {
  admin = await muster.workspace();
  first = await admin.createAgent({
    name: 'scout',
    persona: 'One.',
    runtime_policy,
    selfEdit: { enabled: true },
  });
  await ok(
    admin.patch('agents/@scout', { persona: 'Two.' }, { 'x-change-message': encodeURIComponent('Schärfer, 100%') }),
  );
});

describe('versions', () => {
  it('are listed newest first, with author, cause and message', async () => {
    await ok(admin.post('agents/@scout/pause'));
    await ok(admin.post('agents/@scout/versions/1/revert'));
    expect(await admin.list('agents/@scout/versions', 1)).toMatchObject([
      { version: 3, cause: 'revert', revertedTo: 1 },
      {
        version: 2,
        cause: 'edit',
        message: 'Schärfer, 100%',
        changedFields: ['persona'],
        author: { id: OPERATOR, kind: 'human' },
      },
      { version: 1, cause: 'create', message: null },
    ]);
    expect(await admin.read('agents/@scout/versions/2')).toMatchObject({
      version: 2,
      agent: { persona: 'Two.' },
    });
    expect(await admin.read('agents/@scout')).toMatchObject({
      version: 3,
      persona: 'One.',
      lifecycleStatus: 'paused',
    });
    expect(await admin.get('agents/@scout/versions/4')).toMatchObject(refusal(404, 'version_not_found'));
  });

  it('are compared with the one before, or with any other', async () => {
    expect(await admin.read('agents/@scout/versions/2/diff')).toMatchObject({
      from: 1,
      to: 2,
      fields: [{ field: 'persona', hunks: [{ lines: ['-One.', '+Two.'] }] }],
    });
    expect((await admin.read('agents/@scout/versions/1/diff?from=2')).fields).toMatchObject([{ after: 'One.' }]);
    expect((await admin.read('agents/@scout/versions/1/diff')).fields).toContainEqual(
      expect.objectContaining({ field: 'name', change: 'added' }),
    );
  });

  it('refuse the save of an editor that was open during a revert', async () => {
    const etag = (await admin.get('agents/@scout')).headers.get('etag');
    await ok(admin.post('agents/@scout/versions/1/revert'));
    expect(await admin.patch('agents/@scout', { title: 'Late' }, { 'if-match': etag })).toMatchObject(
      refusal(412, 'version_mismatch'),
    );
    expect(await admin.read('agents/@scout')).toMatchObject({ version: 3, title: first.title });
  });

  it('are the same after a restart from a snapshot', async () => {
    await Promise.all(times(250, (index) => ok(admin.patch(`agents/${first.id}`, { title: `Title ${index}` }))));
    const before = await admin.read('agents/@scout');
    await muster.restartFromSnapshot(`agent-${admin.workspaceId}:${first.id}`);
    expect(await admin.read('agents/@scout')).toEqual(before);
    expect((await admin.list('agents/@scout/versions', 100)).map(({ version }) => version)).toEqual(
      times(252, (index) => 252 - index),
    );
  });
});

describe('a clone', () => {
  it('starts from any version, records its origin, and inherits the runtime policy', async () => {
    expect(await admin.post('agents/@scout/versions/1/clone', { name: 'copy' })).toMatchObject({
      status: 201,
      body: {
        version: 1,
        persona: 'One.',
        runtime_policy,
        agentMdPath: '/agents/copy/AGENTS.md',
        clonedFrom: { agentId: first.id, version: 1 },
      },
    });
  });

  it('takes no tokens, runs, spend, proposals or pause', async () => {
    const itself = await admin.asAgent(first);
    await itself.report(first, 'r1', { costCents: 5 });
    await ok(itself.post('/v1/agents/@scout/self-edits', { reason: 'Why not', persona: 'Three.' }));
    await ok(admin.post('agents/@scout/pause'));
    expect(await ok(admin.post('agents/@scout/clone', { name: 'copy' }))).toMatchObject({
      persona: 'Two.',
      lifecycleStatus: 'active',
    });
    for (const list of ['tokens', 'runs', 'self-edits']) expect(await admin.list(`agents/@copy/${list}`)).toEqual([]);
    expect(await admin.read('agents/@copy/budget')).toMatchObject({ spentCents: 0 });
  });

  it('needs a free name', async () => {
    expect(await admin.post('agents/@scout/clone', { name: 'SCOUT' })).toMatchObject(refusal(409, 'name_taken'));
  });
});

describe('Idempotency-Key', () => {
  const key = { 'idempotency-key': 'k-1' };

  it.each([
    ['agents', { name: 'new', title: 'New' }, 'AgentCreated'],
    ['agents/@scout/clone', { name: 'copy' }, 'AgentCreated'],
    ['agents/@scout/versions/1/revert', undefined, 'AgentReverted'],
    ['/v1/agents/@scout/self-edits', { reason: 'Why not', persona: 'Three.' }, 'SelfEditProposed'],
  ])(
    'gives POST %s one effect and one answer, in a race and after a restart with a new key',
    async (path, body, type) => {
      const before = await admin.history();
      const answers = await Promise.all(times(6, () => ok(admin.post(path, body, key))));
      await ok(admin.patch('agents/@scout', { title: 'Moved on' }));
      await muster.restart({ MUSTER_KEYS: `${newKey()},${muster.env.MUSTER_KEYS}` });
      answers.push(await ok(admin.post(path, body, key)));

      expect(answers).toEqual(times(7, () => answers[0]));
      expect(await admin.history()).toEqual([...before, type, 'ProfileEdited', 'SealIssued']);
    },
  );

  it('refuses the same key with another body, but not with the same body in another order', async () => {
    await ok(admin.post('agents', { name: 'a', title: 'A' }, key));
    expect((await admin.post('agents', { title: 'A', name: 'a' }, key)).status).toBe(201);
    expect(await admin.post('agents', { name: 'b', title: 'A' }, key)).toMatchObject(
      refusal(409, 'idempotency_key_reused'),
    );
  });

  it('belongs to its caller, its route and its workspace', async () => {
    await ok(admin.post('agents', { name: 'a', title: 'A' }, key));
    const others = [
      (await admin.member('editor')).post('agents', { name: 'b', title: 'B' }, key),
      admin.post('agents/@scout/clone', { name: 'c' }, key),
      (await muster.workspace()).post('agents', { name: 'd', title: 'D' }, key),
    ];
    expect(await Promise.all(others)).toMatchObject(times(3, () => ({ status: 201 })));
  });

  it('does not let a revert that changed nothing undo a later edit', async () => {
    await ok(admin.post('agents/@scout/versions/2/revert', undefined, key));
    await ok(admin.patch('agents/@scout', { persona: 'Three.' }));
    await ok(admin.post('agents/@scout/versions/2/revert', undefined, key));
    expect(await admin.read('agents/@scout')).toMatchObject({ version: 3, persona: 'Three.' });
  });

  it.each([
    ['versions/1/revert', undefined],
    ['clone', { name: 'copy' }],
  ])('repeats %s for the agent that had the name then, though another has it now', async (action, body) => {
    const answer = await ok(admin.post(`agents/@scout/${action}`, body, key));
    await ok(admin.patch('agents/@scout', { name: 'renamed' }));
    expect(await ok(admin.post(`agents/@scout/${action}`, body, key))).toEqual(answer);
    await admin.createAgent({ name: 'scout' });
    expect(await ok(admin.post(`agents/@scout/${action}`, body, key))).toEqual(answer);
  });

  it('lets a refused request be tried again', async () => {
    expect((await admin.post('agents', { name: 'scout', title: 'A' }, key)).status).toBe(409);
    await ok(admin.delete('agents/@scout'));
    expect((await admin.post('agents', { name: 'scout', title: 'A' }, key)).status).toBe(201);
  });
});
