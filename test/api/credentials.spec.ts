import { ok, refusal } from '../support/api';
import { githubToken } from '../support/credentials';
import { importInto, markdown } from '../support/imports';
import { useMuster } from '../support/muster';

const muster = useMuster();
const KEY = githubToken();
let admin, agent;
beforeEach(async () => {
  admin = await muster.workspace();
  agent = await admin.createAgent({ name: 'ann', selfEdit: { enabled: true } });
});

const isStored = async () =>
  JSON.stringify((await muster.events()).filter(({ stream }) => stream.includes(admin.workspaceId))).includes(KEY);

it.each([
  ['post', 'agents', { name: 'bob', title: 'Bob', persona: KEY }, 'persona'],
  ['patch', 'agents/@ann', { metadata: { env: [KEY] } }, 'metadata.env.0'],
  ['put', 'agents/@ann/sections/Setup', { content: KEY }, 'sections.0.content'],
  ['put', 'agents/@ann/skills/own', { description: 'Own', body: KEY }, 'ownSkills.0.body'],
  ['post', 'runtime-profiles', { name: 'sh', protocolFamily: 'cli', command: 'sh', fixedArgs: [KEY] }, 'fixedArgs.0'],
  ['post', 'skills', { name: 'deploy', description: 'Deploys', body: KEY }, 'body'],
  ['post', '/v1/agents/@ann/self-edits', { reason: 'Faster', persona: KEY }, 'persona'],
])('refuses a credential in %s %s by its field, unless it is allowed', async (method, path, body, field) => {
  const refused = await admin[method](path, body);
  expect(refused).toMatchObject({ status: 400, body: { code: 'secret_in_text', errors: [{ path: field }] } });
  expect([JSON.stringify(refused.body).includes(KEY), await isStored()]).toEqual([false, false]);
  await ok(
    method === 'post'
      ? admin.post(path, { ...body, allowSecrets: true })
      : admin[method](`${path}?allowSecrets=true`, body),
  );
  expect(await isStored()).toBe(true);
});

it('lets an allowed text be edited around, and does not let a revert or an agent bring it in', async () => {
  await ok(admin.patch('agents/@ann', { persona: KEY, allowSecrets: true }));
  await ok(admin.patch('agents/@ann', { persona: `Use ${KEY}.` }));
  await ok(admin.patch('agents/@ann', { persona: 'Clean.' }));
  expect(await admin.post('agents/@ann/versions/2/revert')).toMatchObject(refusal(409, 'secret_in_text'));
  const itself = admin.bearing((await ok(admin.post('agents/@ann/tokens'))).token);
  const proposal = { reason: 'Faster', persona: KEY, allowSecrets: true };
  expect(await itself.post(`/v1/agents/${agent.id}/self-edits`, proposal)).toMatchObject(
    refusal(400, 'secret_in_text'),
  );
});

it.each([
  [{ 'bob.md': markdown(`# ${KEY}\nname: bob`) }, 'bob.md holds what looks like a live credential (github) on line 2'],
  [{ 'a/SKILL.md': markdown('description: A'), 'a/run.sh': `#!/bin/sh\n\nT=${KEY}` }, 'run.sh holds'],
])('stores no file of an import that has one: %#', async (files, cause) => {
  for (const dryRun of [true, false])
    expect((await importInto(admin, files, { dryRun }))[0].error).toMatchObject({
      code: 'secret_in_text',
      message: expect.stringContaining(cause),
    });
  expect(await isStored()).toBe(false);
  expect((await importInto(admin, files, { allowSecrets: true }))[0].outcome).toBe('created');
});

it("masks one in a run's error and tags, also where the error is cut, and keeps the report", async () => {
  const error = `401 for ${KEY}\n`.padEnd(10_010, '. ') + KEY;
  const { run } = await admin.report(agent, 'r', { status: 'error', error, tags: { token: KEY }, costCents: 3 });
  expect(run).toMatchObject({
    costCents: 3,
    tags: { token: '[redacted]' },
    error: expect.stringMatching(/^401 for \[redacted\]\n/),
  });
  expect([run.error.includes('ghp_'), await isStored()]).toEqual([false, false]);
});

it('gives a run its context as it was sent, and masks one in the copy that it keeps', async () => {
  const { prompt } = await ok(admin.post('/v1/agents/@ann/runs', { runId: 'r', context: `Push with ${KEY}` }));
  expect(prompt.suffix).toContain(KEY);
  expect(await admin.post('/v1/agents/@ann/runs', { runId: 'r', context: 'Other' })).toMatchObject({ status: 409 });
  expect(await admin.read('agents/@ann/runs/r/prompt')).toMatchObject({ context: 'Push with [redacted]' });
  expect(await isStored()).toBe(false);
});

it('masks one in a note, a name or a model, and never fails the request over it', async () => {
  await admin.report(agent, 'r', { modelId: KEY, tags: { [KEY]: 'a' }, scores: { [KEY]: 1 }, costCents: 2 });
  const check = { actions: ['gitPush'], requestApproval: { summary: KEY } };
  const { approvalId } = await ok((await admin.asAgent(agent)).post('/v1/agents/@ann/guardrail-checks', check));
  for (const [path, body] of [
    [`approvals/${approvalId}/reject`, { comment: KEY }],
    ['agents/@ann/runs/r/corrections', { costCents: 1, reason: KEY }],
    ['agents/@ann/tokens', { name: KEY }],
    ['budget-policies', { name: KEY, monthlyBudgetCents: 1 }],
    ['webhooks', { url: 'https://hooks.example.test/', enabled: false, description: KEY }],
    ['audit/redactions', { text: 'Tester', reason: `Leaked with ${KEY}` }],
    ['emergency-stop', { reason: KEY }],
  ])
    await ok(admin.post(path, body));
  expect(await isStored()).toBe(false);
});

it("redacts one from a webhook's address", async () => {
  await ok(admin.post('webhooks', { url: `https://hooks.example.test/?token=${KEY}`, enabled: false }));
  await ok(admin.post('audit/redactions', { text: KEY, reason: 'Leaked' }));
  expect(await admin.list('webhooks')).toMatchObject([{ url: 'https://hooks.example.test/?token=[redacted]' }]);
});
