import { ok } from '../support/api';
import { importInto, markdown } from '../support/imports';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin;
beforeEach(async () => (admin = await muster.workspace()));

const send = (files, options) => importInto(admin, files, { source: 'repository', ...options });
const bytesOf = async ({ sha256 }, api = admin) =>
  Buffer.from((await api.read(`/v1/files/${sha256}`)).content, 'base64');

it("makes one agent of a folder, and no agent of a plugin's commands and documents", async () => {
  const items = await send({
    'ann/AGENTS.md': 'Ann.',
    'ann/SOUL.md': 'Soul.',
    'ann/HEARTBEAT.md': 'Beat.',
    'ann/TOOLS.md': 'Tools.',
    'plugin/commands/ship.md': markdown('description: Ships.'),
    'plugin/ACCESS.md': 'Access.',
  });
  expect(items.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    'agent created',
    ...Array(3).fill('companion created'),
    ...Array(2).fill('other skipped'),
  ]);
  const [ann, ...others] = await admin.list('agents');
  expect([ann.companionFiles.map(({ path }) => path), others]).toEqual([['HEARTBEAT.md', 'SOUL.md', 'TOOLS.md'], []]);

  expect(await send({ 'ann/AGENTS.md': 'Ann.' })).toMatchObject([{ outcome: 'unchanged' }]);
  await ok(admin.put(`agents/${ann.id}`, { ...ann, companionFiles: [] }));
  await send({ 'ann/AGENTS.md': 'Ann.', 'ann/SOUL.md': 'Another soul.' });
  const { companionFiles } = await ok(admin.post(`/v1/agents/${ann.id}/runs`, {}));
  expect(await Promise.all(companionFiles.map((file) => bytesOf(file)))).toEqual([Buffer.from('Another soul.')]);
  expect((await ok(admin.post(`agents/${ann.id}/versions/1/revert`))).companionFiles).toEqual(ann.companionFiles);
});

describe('a skill', () => {
  const LOGO = Buffer.from(Array.from({ length: 1_500_000 }, (_, index) => index % 251));
  const KEYS = 'allowed-tools: Bash(git:*) Read\nlicense: MIT\ndisable-model-invocation: true';
  const DEPLOY = {
    'deploy/SKILL.md': markdown(`name: Deploy Now\ndescription: Deploys.\n${KEYS}`),
    'deploy/scripts/go.sh': { content: '#!/bin/sh\n', executable: true },
    'deploy/assets/logo.png': { content: LOGO.toString('base64'), encoding: 'base64' },
    'deploy/references/AGENTS.md': 'Not an agent.',
  };

  it('keeps every file and key, also through an edit, and only for its own workspace', async () => {
    await send(DEPLOY);
    await ok(admin.put('skills/deploy-now', { ...(await admin.read('skills/deploy-now')), body: 'Go.\n' }));
    const { files, frontmatter } = await admin.read('skills/deploy-now');
    expect(frontmatter).toEqual({
      'allowed-tools': 'Bash(git:*) Read',
      license: 'MIT',
      'disable-model-invocation': true,
    });
    expect(files.map(({ path, executable }) => [path, executable])).toEqual([
      ['assets/logo.png', false],
      ['references/AGENTS.md', false],
      ['scripts/go.sh', true],
    ]);
    expect((await bytesOf(files[0])).equals(LOGO)).toBe(true);
    expect((await (await muster.workspace()).get(`/v1/files/${files[0].sha256}`)).status).toBe(404);
    expect(await admin.read('skills/deploy-now/skill-md')).toBe(
      markdown(`name: deploy-now\ndescription: Deploys.\n${KEYS}`, 'Go.'),
    );
  });

  it('that only a person may start reaches the runtime, and not the prompt', async () => {
    const [{ agentId }] = await send({ 'ann.md': markdown('skills: deploy'), ...DEPLOY });
    await ok(admin.put(`agents/${agentId}/skills/wipe`, { content: markdown(`description: Wipes.\n${KEYS}`) }));
    const { skills, prompt } = await ok(admin.post(`/v1/agents/${agentId}/runs`, {}));
    expect(skills.map(({ slug, files }) => [slug, files.length])).toEqual([
      ['deploy-now', 3],
      ['wipe', 0],
    ]);
    expect(prompt.text).not.toMatch(/deploy|wipe/i);
  });

  it('can be as long as public ones are', async () => {
    const [description, body] = ['d'.repeat(3_000), 'A line of the body.\n'.repeat(15_000)];
    expect(await send({ 'a/SKILL.md': markdown(`description: ${description}`, body) })).toMatchObject([
      { outcome: 'created' },
    ]);
    expect(await send({ 'a/SKILL.md': markdown('description: d', `${body}More.`) })).toMatchObject([
      { outcome: 'updated' },
    ]);
  });

  it.each([
    ['a/../../etc/passwd', 'x', /not a path inside/],
    ['a\\..\\b.txt', 'x', /not a path inside/],
    ['a/C:/b.txt', 'x', /not a path inside/],
    ['a/b.png', { content: 'not base64!', encoding: 'base64' }, /b.png, which is not base64/],
    ['a/b.txt', 'x'.repeat(8 * 1024 * 1024 + 1), /8 MiB/],
  ])('with the bad file %s is refused whole', async (path, file, cause) => {
    expect(await send({ 'a/SKILL.md': markdown('description: A'), [path]: file })).toMatchObject([
      { outcome: 'failed', error: { message: expect.stringMatching(cause) } },
      { outcome: 'failed' },
    ]);
    expect(await admin.list('skills')).toEqual([]);
  });
});

it.each([
  [
    'tools: Read, Bash(git add:*, git status)\ndisallowedTools: [Write]\nmodel: sonnet\npermissionMode: plan\nhooks: {Stop: []}',
    {
      allowed: ['Read', 'Bash(git add:*, git status)'],
      disallowed: ['Write'],
      permissionMode: 'plan',
      hooks: { Stop: [] },
    },
    'sonnet',
  ],
  ['tools: {write: false, read: true}\nmodel: inherit', { allowed: null, disallowed: ['write'] }, null],
  ['tools: []\nmodel: sonnet\nmodelId: pinned', { allowed: [] }, 'pinned'],
])('gives a run the tool limits and the model of %j', async (frontmatter, tools, modelId) => {
  const [{ agentId }] = await send({ 'ann.md': markdown(frontmatter) });
  expect(await ok(admin.post(`/v1/agents/${agentId}/runs`, {}))).toMatchObject({ tools, model: { modelId } });
});
