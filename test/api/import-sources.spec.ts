import { ok } from '../support/api';
import { chartOf, importInto, importReport, markdown } from '../support/imports';
import { useMuster } from '../support/muster';

const muster = useMuster();
let admin;
beforeEach(async () => (admin = await muster.workspace()));

const send = (files, options) => importInto(admin, files, options);
const summary = async (...call) => (await send(...call)).map(({ outcome, name }) => `${outcome} ${name}`);
const personaOf = async (name) => (await admin.read(`agents/@${name}`)).persona;
const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [folder + path, text]));

const RED = { 'lead.md': 'Leads red.', 'painter.md': markdown('reportsTo: lead') };
const TEAL = { 'lead.md': 'Leads teal.', 'welder.md': markdown('reportsTo: lead') };
const BOTH_TEAMS = { lead: null, painter: 'lead', 'lead-2': null, welder: 'lead-2' };

describe('two teams with a lead each', () => {
  it.each([
    ['from two sources', [RED, { source: 'red' }], [TEAL, { source: 'teal' }]],
    [
      'from two folders of one source',
      [under('red/', RED), { source: 'all' }],
      [under('teal/', TEAL), { source: 'all' }],
    ],
    ['with and without a source', [RED], [TEAL, { source: 'teal' }]],
    ['in one request', [{ ...under('teal/', TEAL), ...under('red/', RED) }]],
  ])('stay apart when they come %s', async (_, ...imports) => {
    for (const call of imports) await send(...call);
    expect(await chartOf(admin)).toEqual(BOTH_TEAMS);
    expect([await personaOf('lead'), await personaOf('lead-2')]).toEqual(['Leads red.', 'Leads teal.']);
    const history = await admin.history();
    for (const call of imports) await send(...call);
    expect(await admin.history()).toEqual(history);
  });

  it('are the same agents when the folder above them is imported', async () => {
    await send(RED, { source: 'folder:/teams/red' });
    await send(TEAL, { source: 'folder:/teams/teal/' });
    const items = await send({ ...under('red/', RED), ...under('teal/', TEAL) }, { source: 'folder:/teams' });
    expect(items.map(({ outcome }) => outcome)).toEqual(Array(4).fill('unchanged'));
  });

  it("keep their skills apart too, and each agent gets its own team's", async () => {
    const team = (name) => ({
      'skills/review/SKILL.md': markdown('name: Code Review\ndescription: Reviews.', `As ${name} does.`),
      [`agents/${name}.md`]: markdown('skills: Code Review'),
    });
    for (const source of ['red', 'teal']) await send(team(source), { source });
    expect((await admin.list('skills')).map(({ id, body }) => [id, body])).toEqual([
      ['code-review', 'As red does.\n'],
      ['code-review-2', 'As teal does.\n'],
    ]);
    expect((await admin.list('agents')).map(({ skills }) => skills)).toEqual([['code-review'], ['code-review-2']]);
  });

  it("do not lend a lead to the team whose own lead's file is broken", async () => {
    await send({ ...under('red/', RED), ...under('teal/', { ...TEAL, 'lead.md': markdown('a: [') }) });
    expect(await chartOf(admin)).toEqual({ lead: null, painter: 'lead', welder: null });
  });

  it("export a manager's name only where it cannot mean the other lead", async () => {
    const files = { ...under('red/', RED), ...under('teal/', TEAL) };
    const [{ agentId: redLead }] = await send(files, { source: 'all' });
    await ok(admin.patch('agents/@welder', { reportsTo: redLead }));
    const exported = { ...files, 'teal/welder.md': await admin.read('agents/@welder/agents-md') };
    for (let round = 0; round < 2; round++) await send(exported, { source: 'all' });
    expect(await chartOf(admin)).toMatchObject({ welder: 'lead' });
  });
});

it.each(['chief', 'Big Boss', 'top', 'Head of Things', '../chief/AGENTS.md'])(
  'finds a manager by %s',
  async (written) => {
    await send({
      'a/chief/AGENTS.md': markdown('slug: top\nname: Big Boss\ntitle: Head of Things'),
      'a/aide/AGENTS.md': markdown(`reportsTo: ${written}\ntitle: Top`),
      'b/chief/AGENTS.md': markdown('slug: other\nname: Big Boss\ntitle: Head of Things'),
    });
    expect(await chartOf(admin)).toMatchObject({ aide: 'top' });
  },
);

it('says so when two files fit a reference equally', async () => {
  const [{ warnings }] = await send({ 'x.md': markdown('reportsTo: lead'), 'a/lead.md': 'A.', 'b/lead.md': 'B.' });
  expect(warnings).toEqual([expect.stringContaining('both /a/lead.md and /b/lead.md')]);
});

describe('within a source', () => {
  const source = 'repository';
  const TEXT = 'Writes the minutes of every meeting.\nKeeps them short.\n';
  beforeEach(() => send({ 'old/scribe.md': TEXT, 'stays.md': 'Stays.' }, { source }));

  it.each([
    ['moved', { 'new/scribe.md': TEXT }, {}, 'scribe'],
    ['moved and edited', { 'new/scribe.md': `${TEXT}More.` }, {}, 'scribe'],
    ['renamed', { 'old/clerk.md': TEXT }, { gone: ['old/scribe.md'] }, 'clerk'],
    ['moved and rewritten', { 'new/scribe.md': 'New.' }, { gone: ['old/scribe.md'] }, 'scribe'],
  ])('a file that was %s keeps its agent', async (_, files, options, name) => {
    const { id } = await admin.read('agents/@scribe');
    expect(await send(files, { source, ...options })).toMatchObject([
      { outcome: 'updated', agentId: id, name, movedFrom: 'old/scribe.md' },
    ]);
    expect(await summary(files, { source })).toEqual([`unchanged ${name}`]);
  });

  it('a copy of a file that is still there is an agent of its own', async () =>
    expect(await summary({ 'new/scribe.md': TEXT }, { source, gone: [] })).toEqual(['created scribe-2']));

  it('a deleted file is reported, and its agent stays', async () => {
    const { missing } = await importReport(admin, { 'stays.md': 'Stays.' }, { source });
    expect(missing).toMatchObject([{ path: 'old/scribe.md', name: 'scribe', archived: false }]);
    expect(await admin.read('agents/@scribe')).toMatchObject({ lifecycleStatus: 'active' });
  });

  it('a source can get a new name', async () => {
    const files = { 'old/scribe.md': TEXT };
    expect(await summary(files, { source: 'renamed', formerSource: source })).toEqual(['unchanged scribe']);
    expect(await summary(files, { source: 'renamed' })).toEqual(['unchanged scribe']);
  });

  it('a copy from elsewhere can be merged into the agent, whose own file does not undo that', async () => {
    const { id: agentId } = await admin.read('agents/@scribe');
    expect(await summary({ 'scribe.md': { content: `${TEXT}More.`, agentId } }, { source: 'desk' })).toEqual([
      'updated scribe',
    ]);
    expect(await send({ 'old/scribe.md': TEXT }, { source })).toMatchObject([
      { outcome: 'unchanged', kept: ['persona'] },
    ]);
  });
});

it("lets a file adopt a skill of the API only if it resembles it, and never over that skill's text", async () => {
  const body = 'Read every line.\nAsk when unsure.\n';
  await ok(admin.post('skills', { name: 'review', description: 'Reviews.', body }));
  const skill = (text) => ({ 'review/SKILL.md': `---\ndescription: Reviews.\n---\n${text}` });
  expect(await summary(skill('Something else entirely.'), { dryRun: true })).toEqual(['created review-2']);
  expect(await summary(skill(`${body}Be kind.\n`))).toEqual(['conflict review']);
  expect([await summary(skill(body)), await summary(skill(`${body}Be kind.\n`))]).toEqual([
    ['unchanged review'],
    ['updated review'],
  ]);
});
