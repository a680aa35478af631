import { badField, ok, refusal } from '../support/api';
import { chartOf, importInto, markdown as file } from '../support/imports';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin;
beforeEach(async () => (admin = await muster.workspace()));

const send = (files, { by = admin, ...options } = {}) => importInto(by, files, options);
const outcomes = async (...call) => (await send(...call)).map(({ outcome }) => outcome);
const agent = (name, by = admin) => by.read(`agents/@${encodeURIComponent(name)}`);
const definitionOf = async (name, by = admin) => {
  const whole = await agent(name, by);
  for (const key of ['id', 'workspaceId', 'version', 'createdAt', 'createdBy', 'updatedAt']) delete whole[key];
  return whole;
};
const imported = async (content, path = 'team/scribe.md', options = {}) => {
  const [item] = await send({ [path]: content }, options);
  expect(item.error).toBeNull();
  return { ...(await admin.read(`agents/${item.agentId}`)), warnings: item.warnings };
};

describe('reading a file', () => {
  it.each([
    ['a.md', 'slug: Lead.Dev\nname: Team Lead\ntitle: Lead', 'Lead.Dev', 'Lead', {}],
    ['a.md', 'name: Code Reviewer (EU)', 'code-reviewer-eu', 'Code Reviewer (EU)', {}],
    ['a.md', 'name: 코드 검토자', '코드-검토자', '코드 검토자', {}],
    ['a.md', 'name: 007', '007', '007', {}],
    ['team/Night Owl.md', 'name: 🦉', 'night-owl', '🦉', {}],
    ['team\\cfo\\AGENTS.md', 'title: Finance', 'cfo', 'Finance', {}],
    ['planner.agent.md', '', 'planner', 'planner', {}],
  ])('%s with %j', async (path, frontmatter, name, title, metadata) => {
    const read = await imported(file(frontmatter), path);
    expect([read.name, read.title, read.metadata]).toEqual([name, title, metadata]);
    expect(read.agentMdPath).toBe(`/${path.replaceAll('\\', '/')}`);
  });

  it('keeps unknown keys in metadata, as they were written', async () => {
    const keys = 'tools: Read, Grep\nversion: 1.10\nrank: 3\nbeta: true\nrole: Staff engineer\nmetadata: {a: [1]}';
    const read = await imported(file(`${keys}\nskills: Git, review\nruntime_policy:\nmonthlyBudgetCents: 0500`));
    expect(read).toMatchObject({ role: null, skills: ['git', 'review'], monthlyBudgetCents: 500 });
    expect(read.metadata).toEqual({
      tools: 'Read, Grep',
      version: '1.10',
      rank: 3,
      beta: true,
      role: 'Staff engineer',
      a: [1],
    });
    expect(read.warnings).toEqual([expect.stringContaining('role')]);
  });

  it.each([
    ['argument-hint: [file] [format]', { metadata: { 'argument-hint': '[file] [format]' } }],
    ['argument-hint: [message] <id>', { metadata: { 'argument-hint': '[message] <id>' } }],
    ['globs: *.ts\nowner: @acme/docs', { metadata: { globs: '*.ts', owner: '@acme/docs' } }],
    ['description: a: b\nmore\ntitle: Lead: platform', { title: 'Lead: platform', description: 'a: b\nmore' }],
    ['description: "Quoted: so"\nhint: [a] [b]', { description: 'Quoted: so' }],
    ['skills: [plugin:skill]', { skills: ['plugin-skill'] }],
    ['skills: Code Review, Testing', { skills: ['code-review', 'testing'] }],
    ['skills: Code Review', { skills: ['code-review'] }],
    ['skills: git review', { skills: ['git', 'review'] }],
    ['name:\u00a0ann\nhooks:\n\u00a0 stop:\u00a0x', { name: 'ann', metadata: { hooks: { stop: 'x' } } }],
    ['description: |\n  Note:\u00a0kept', { description: 'Note:\u00a0kept\n' }],
  ])('reads %j', async (frontmatter, fields) => expect(await imported(file(frontmatter))).toMatchObject(fields));

  it.each([
    'Use when: a release is due',
    'Fixes issue #42 and its like',
    'Examples:\n\n<example>\nContext: a review\nnote: be brief\nuser: "Look"\n</example>\nassistant: Done',
  ])('reads the unquoted description %j', async (description) =>
    expect(await imported(file(`name: x\ndescription: ${description}\ncolor: blue`))).toMatchObject({
      description,
      metadata: { color: 'blue' },
    }),
  );

  it.each([
    ['Hello.\n\n## A\none\n### Deep\ntwo\n## B', 'Hello.', { A: 'one\n### Deep\ntwo', B: '' }],
    ['# Title\n\n## A\n\n    code\n\n\n', '# Title', { A: '    code' }],
    ['# Role\none\n# Rules\ntwo', null, { Role: 'one', Rules: 'two' }],
    ['# Title\n### A\none', '# Title', { A: 'one' }],
    ['## A\n```\n## Not one\n```\n> ## Nor this', null, { A: '```\n## Not one\n```\n> ## Nor this' }],
    ['## A\n~~~\n## Never closed', null, { A: '~~~\n## Never closed' }],
    ['## A\n1\n## A\n2\n## A (2)\n3', null, { A: '1', 'A (3)': '2', 'A (2)': '3' }],
    ['Top\n\nA\n---\none\n\n##\n', 'Top', { A: 'one\n\n##' }],
  ])('splits %j', async (body, persona, sections) =>
    expect(await imported(body)).toMatchObject({
      persona,
      sections: Object.entries(sections).map(([name, content]) => ({ name, content })),
    }),
  );

  const clean = file('name: Écrivain\ndescription: |\n  Two\n  lines', 'Привет.\n\n## 規則\n\nOne\nTwo');
  it.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFF${clean}`],
    ['blank lines around it', `\n\n${clean}\n\n`],
    ['no last newline', clean.trimEnd()],
    ['a comment above it', `<!-- generated -->\n${clean}`],
  ])('finds a file with %s unchanged', async (_, content) => {
    await send({ 'a.md': clean });
    expect(await outcomes({ './a.md': content })).toEqual(['unchanged']);
  });

  const bomb = [1, 2, 3, 4].map((n) => `k${n}: &k${n} [${Array(5).fill(`*k${n - 1}`)}]`).join('\n');
  it.each([
    [file('name: a\ntools: [a\nmodel: b'), 4, /not YAML/],
    [file('description: a: b\nmore\ntitle: {a: b}}'), 4, /not YAML/],
    [file('name: a\ntools:\n\t- a'), 4, /not YAML: the line is indented with a tab/],
    ['\n---\nname: a\n', 2, /never closes/],
    [file('- a'), 2, /key: value/],
    [file('name: a\nname: b'), 3, /twice/],
    [file('name: a\nmonthlyBudgetCents: ten'), 3, /monthlyBudgetCents must be a whole number/],
    [file('name: [a]'), 2, /name must be text/],
    [file('run: !!js/function "function () {}"'), 2, /tag/],
    [file(`k0: &k0 x\n${bomb}`), null, /expand too far/],
    [file('a: &a [*a]'), 2, /nested|expand/],
    [file('a:\n  - *.ts'), 3, /quotes/],
    [file('a: "\\0"'), 2, /NUL/],
    [file('__proto__: {a: 1}'), 2, /reserved/],
    [file('mail: {password: hunter2}'), 2, /^mail.password does not belong in a file. Set it through the API.$/],
    [file('runtimeProfileId: absent'), 2, /names no runtime profile/],
    [file('name: a', 'One\n\0'), 6, /NUL/],
    ['\ud800', 1, /surrogate/],
    [' \n', null, /empty/],
    [`a: ${'x'.repeat(300_000)}`, null, /the limit is 262144/],
    [file(`a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`), 2, /not YAML|nested/],
    ['x'.repeat(1_100_000), null, /1 MiB/],
  ])('names the line and cause of bad file %#, and imports the rest', async (content, line, cause) => {
    const [bad, good] = await send({ 'bad.md': content, 'good.md': 'Fine.' });
    expect(bad).toMatchObject({
      outcome: 'failed',
      agentId: null,
      error: { line, message: expect.stringMatching(cause) },
    });
    expect(good.outcome).toBe('created');
    expect((await admin.list('agents')).map(({ name }) => name)).toEqual(['good']);
  });

  it('refuses a request past 16 MiB, or with a bad path', async () => {
    const files = [{ path: 'a.md', content: 'x'.repeat(16 * 1024 * 1024) }];
    expect(await admin.post('agents/import', { files })).toMatchObject(refusal(413, 'body_too_large'));
    for (const path of ['', 'a\0.md', 'folder/', '\ud800.md'])
      expect(await admin.post('agents/import', { files: [{ path, content: 'x' }] })).toMatchObject(
        badField('files.0.path'),
      );
  });
});

describe('importing again', () => {
  it('makes one version of a changed file, and leaves alone what it does not mention', async () => {
    const repository = ['team/scribe.md', { source: 'repository' }];
    const { id } = await imported(file('name: scribe\ndescription: Old\ncolor: red'), ...repository);
    await ok(admin.patch(`agents/${id}`, { monthlyBudgetCents: 900 }));
    expect(await imported(file('name: clerk', '## New\nText'), ...repository)).toMatchObject({
      id,
      version: 3,
      name: 'clerk',
      description: null,
      persona: null,
      monthlyBudgetCents: 900,
    });
    expect((await admin.list(`agents/${id}/versions`)).map(({ cause }) => cause)).toEqual(['import', 'edit', 'import']);
  });

  it('gives files that slug alike a handle each, for good', async () => {
    const files = {
      'z.md': file('name: C++ Expert'),
      'a.md': file('name: C# Expert'),
      'k.md': file('name: c-expert-2'),
    };
    const items = await send(files);
    expect(items.map(({ name, warnings }) => [name, warnings.length])).toEqual([
      ['c-expert-3', 1],
      ['c-expert', 0],
      ['c-expert-2', 0],
    ]);
    for (const [path, content] of Object.entries(files))
      expect(await send({ [path]: content })).toMatchObject([{ outcome: 'unchanged', warnings: [] }]);
    expect(await send({ 'later.md': file('name: C Expert') })).toMatchObject([
      { outcome: 'created', name: 'c-expert-4' },
    ]);
  });

  it('repeats a warning only while what the file asks for is not done', async () => {
    const source = 'repository';
    await send({ 'a.md': file('name: a'), 'b.md': file('name: b') }, { source });
    const files = {
      'b.md': file('name: a'),
      'c.md': file('reportsTo: nobody'),
      'd.md': file('role: Staff engineer', '## Twice\nOne\n## Twice\nTwo'),
    };
    const counts = async () => (await send(files, { source })).map(({ warnings }) => warnings.length);
    expect([await counts(), await counts()]).toEqual([
      [1, 1, 2],
      [1, 1, 0],
    ]);
  });

  it('follows a moved file with no source once its agentMdPath is set', async () => {
    await send({ 'old/scribe.md': 'Writes.' });
    const moved = { 'new/scribe.md': 'Writes.' };
    const [{ warnings }] = await send(moved, { dryRun: true });
    expect(warnings).toEqual([expect.stringContaining('scribe came from /old/scribe.md')]);
    await ok(admin.patch('agents/@scribe', { agentMdPath: '/new/scribe.md' }));
    expect(await send(moved)).toMatchObject([{ outcome: 'unchanged', name: 'scribe' }]);
  });

  it("points at git's conflict marks", async () => {
    const conflict = (key) => `<<<<<<< HEAD\n${key}a\n=======\n${key}b\n>>>>>>> topic`;
    const files = {
      'a.md': file(`name: a\n${conflict('title: ')}`),
      'b.md': file('name: b', conflict('')),
      'c.md': file('name: c', 'Heading\n=======\n\n>>>>>>> quoted'),
    };
    expect(await send(files)).toMatchObject([
      { error: { message: 'The file has an unresolved merge conflict.', line: 3 } },
      { outcome: 'created', warnings: ['Line 5 looks like an unresolved merge conflict.'] },
      { outcome: 'created', warnings: [] },
    ]);
  });

  it('keeps apart two agents that were each sent as a bare AGENTS.md', async () => {
    for (const name of ['one', 'two'])
      expect(await outcomes({ 'AGENTS.md': file(`name: ${name}`) })).toEqual(['created']);
    expect(await outcomes({ 'AGENTS.md': file('name: one') })).toEqual(['unchanged']);
  });

  it('updates an agent that has no file only if path and name match, and never a private one', async () => {
    const { id } = await admin.createAgent({ name: 'scribe' });
    expect(await imported(file('name: scribe'))).toMatchObject({ name: 'scribe-2' });
    expect(await imported('Writes.', 'agents/scribe/AGENTS.md')).toMatchObject({ id, persona: 'Writes.' });
    const owner = await admin.member('editor');
    await owner.createAgent({ name: 'diary', visibility: 'private' });
    expect(await imported('Mine.', 'agents/diary/AGENTS.md')).toMatchObject({
      name: 'diary-2',
      warnings: ['The handle diary is taken, so this agent is diary-2.'],
    });
    expect(await agent('diary', owner)).toMatchObject({ version: 1 });
  });

  it("holds an editor's import to the admin's fields, and lifts a budget stop with a higher cap", async () => {
    const scribe = await imported(file('monthlyBudgetCents: 5'));
    await admin.report(scribe, 'r', { costCents: 5 });
    const by = await admin.member('editor');
    expect(await send({ 'team/scribe.md': file('mail: {address: a@b.test}') }, { by })).toMatchObject([
      { outcome: 'failed', error: { code: 'admin_required', line: 2 } },
    ]);
    expect(await agent('scribe')).toMatchObject({ lifecycleStatus: 'paused' });
    const files = [{ path: 'team/scribe.md', content: file('monthlyBudgetCents: 6') }];
    await ok(admin.post('agents/import', { files, allowCapRaise: true }));
    expect(await agent('scribe')).toMatchObject({ lifecycleStatus: 'active' });
  });
});

describe('reporting lines', () => {
  const team = (lines) =>
    Object.fromEntries(Object.entries(lines).map(([name, manager]) => [`${name}.md`, file(`reportsTo: ${manager}`)]));
  const chart = () => chartOf(admin);

  it('resolve in any order, also when they are turned upside down', async () => {
    for (const lines of [
      { a: 'b', b: 'c', c: null },
      { a: null, b: 'a', c: 'b' },
    ]) {
      await send(team(lines));
      expect(await chart()).toEqual(lines);
    }
  });

  it('refuse the one file that closes a loop, the same each time', async () => {
    expect(await outcomes(team({ a: 'b', b: 'a', c: 'c' }))).toEqual(['failed', 'created', 'failed']);
    expect(await outcomes(team({ a: 'b', b: 'a' }))).toEqual(['failed', 'unchanged']);
    await send(team({ a: 'b' }));
    expect(await send(team({ a: 'b', b: 'a' }))).toMatchObject([
      { outcome: 'unchanged' },
      { error: { code: 'reporting_cycle', line: 2 } },
    ]);
    expect(await chart()).toEqual({ a: 'b', b: null });
  });

  it('warn of a missing manager, and follow a manager that got another handle', async () => {
    await send({ 'other/boss.md': 'Not ours.' });
    expect(await send(team({ a: 'nobody' }))).toMatchObject([
      { outcome: 'created', warnings: [expect.stringContaining('nobody')] },
    ]);
    await send(team({ a: 'Boss', boss: null }));
    expect(await outcomes(team({ a: 'Boss' }))).toEqual(['unchanged']);
    expect(await chart()).toEqual({ a: 'boss-2', boss: null, 'boss-2': null });
  });
});

it('puts SKILL.md files in the library', async () => {
  const files = {
    'a/review/SKILL.md': file('name: Review\ndescription: Use when: asked\nlicense: MIT'),
    'b/review/SKILL.md': file('description: Another'),
    'c/SKILL.md': file('name: mute'),
  };
  expect(await send(files)).toMatchObject([
    { kind: 'skill', outcome: 'created', name: 'review', warnings: [] },
    { outcome: 'created', name: 'review-2' },
    { outcome: 'created', name: 'mute', warnings: [expect.stringContaining('no description')] },
  ]);
  expect(await admin.read('skills/review')).toMatchObject({
    description: 'Use when: asked',
    body: 'Be useful.\n',
    frontmatter: { license: 'MIT' },
  });
  expect(await admin.read('skills/mute')).toMatchObject({ description: 'Be useful.' });
  expect(await outcomes(files)).toEqual(['unchanged', 'unchanged', 'unchanged']);
});

describe('skills that slug alike', () => {
  const skill = (name, body, description = 'Style') => file(`name: ${name}\ndescription: ${description}`, body);
  const library = async () => Object.fromEntries((await admin.list('skills')).map(({ id, body }) => [id, body.trim()]));

  it('keep their slugs when a file joins them, or one is sent alone', async () => {
    await send({ 'm/SKILL.md': skill('C++ style', 'Plus') });
    const both = { 'a/SKILL.md': skill('C# style', 'Sharp'), 'm/SKILL.md': skill('C++ style', 'Plus') };
    expect(await send(both)).toMatchObject([
      { outcome: 'created', warnings: ['The slug c-style is taken, so this skill is c-style-2.'] },
      { outcome: 'unchanged' },
    ]);
    expect(await send({ 'a/SKILL.md': skill('c#-style', 'Sharper', 'New') })).toMatchObject([
      { outcome: 'updated', warnings: [] },
    ]);
    await send({ 'z/SKILL.md': skill('C style', 'Plain') });
    expect(await library()).toEqual({ 'c-style': 'Plus', 'c-style-2': 'Sharper', 'c-style-3': 'Plain' });
  });

  it('are told apart by their text if they have one name, and never take the slug of another', async () => {
    await send({ 'x/SKILL.md': skill('review-2', 'Other') });
    await send({ 'a/SKILL.md': skill('review', 'A', 'Code'), 'b/SKILL.md': skill('review', 'B', 'Prose') });
    await send({ 'b/SKILL.md': skill('review', 'B again', 'Prose') });
    expect(await library()).toEqual({ review: 'A', 'review-2': 'Other', 'review-3': 'B again' });
  });

  it('are not those that state one slug, as a skill with a new name does', async () => {
    for (const name of ['Style', 'House style']) await send({ 'SKILL.md': skill(`${name}\nslug: style`, name) });
    expect(await library()).toEqual({ style: 'House style' });
  });
});

it('says in a dry run what the import then does, and stores nothing', async () => {
  await send({ 'old.md': 'Old.', 'same.md': 'Same.' });
  const files = {
    'old.md': file('reportsTo: new'),
    'same.md': 'Same.',
    'new.md': 'New.',
    'twin.md': file('name: new'),
    'hidden.md': file('visibility: private'),
    'seen.md': file('reportsTo: hidden'),
    'x/SKILL.md': file('description: X'),
  };
  const before = await admin.history();
  const rehearsed = await send(files, { dryRun: true });
  expect(await admin.history()).toEqual(before);
  expect(rehearsed.map(({ outcome }) => outcome).join()).toBe(
    'updated,unchanged,created,created,created,failed,created',
  );
  const done = await send(files);
  expect(rehearsed).toEqual(done.map((item) => (item.outcome === 'created' ? { ...item, agentId: null } : item)));
});

describe('export', () => {
  const exported = (name) => admin.read(`agents/@${encodeURIComponent(name)}/agents-md`);

  it('writes plain Markdown with strictMode, the manager by name, and no password', async () => {
    const boss = await admin.createAgent({ name: 'boss' });
    const mail = { address: 'a@b.test', password: 'marker-password' };
    const sections = [{ name: 'Tone', content: 'Warm.' }];
    await admin.createAgent({
      name: 'aide',
      reportsTo: boss.id,
      strictMode: true,
      persona: 'Kind.',
      sections,
      mail,
    });
    const { headers, body } = await admin.get('agents/@aide/agents-md');
    expect(headers.get('content-type')).toBe('text/markdown; charset=utf-8');
    expect(body).toMatch(
      /^---\nname: aide\n.*\nreportsTo: boss\n.*\nstrictMode: true\n.*\n---\n\nKind.\n\n## Tone\n\nWarm.\n$/s,
    );
    expect(body).not.toMatch(/password|verbatim/i);
    expect(await outcomes({ 'anywhere.md': body })).toEqual(['unchanged']);
  });

  it('lets an edited body win, and a renamed copy become an agent of its own', async () => {
    await admin.createAgent({ name: 'aide', persona: 'Kind.\n' });
    const text = await exported('aide');
    expect(await imported(`${text}## New\nText`)).toMatchObject({
      name: 'aide',
      version: 2,
      sections: [{ name: 'New' }],
    });
    expect(await imported(text.replace('name: aide', 'name: twin'), 'twin.md')).toMatchObject({
      version: 1,
      agentMdPath: '/twin.md',
    });
  });

  it('imports as the same definition, here and in another workspace', async () => {
    await admin.createAgent({
      name: 'Aide_1',
      role: 'qa',
      persona: '## Not a section\r\n',
      sections: [{ name: 'Code', content: '```' }],
      identity: { age: '30' },
      skills: ['own'],
      ownSkills: [{ slug: 'own', name: 'Own', description: 'Mine', body: '---\n' }],
      contextSize: 100_000,
      runtime_policy: { version: 1, children: { max_depth: 2 } },
      selfEdit: { enabled: true, fields: ['persona'] },
      mail: { address: 'a@b.test', imapPort: 993 },
      metadata: { name: 'Other', ratio: 0.5 },
    });
    const [files, elsewhere] = [{ 'a.md': await exported('Aide_1') }, await muster.workspace()];
    expect(await send(files)).toMatchObject([{ outcome: 'unchanged', warnings: [] }]);
    await send(files, { by: elsewhere });
    expect(await definitionOf('Aide_1', elsewhere)).toEqual(await definitionOf('Aide_1'));
  });
});
