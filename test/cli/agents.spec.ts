import { readFileSync } from 'node:fs';
import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { failure, shellOf } from '../support/shell';

const muster = useMuster();

let admin, shell;
beforeEach(async () => {
  admin = await muster.workspace();
  shell = shellOf(admin);
});

const scout = () => admin.read('agents/@scout');

describe('agents', () => {
  it('are created, edited, compared, reverted and cloned', async () => {
    const lead = await admin.createAgent({ name: 'lead' });
    await shell.text('agents create scout --reports-to lead -s persona=Curious. -s monthlyBudgetCents:=500');
    expect(await scout()).toMatchObject({ title: 'scout', reportsTo: lead.id, monthlyBudgetCents: 500 });

    const change = '@@ -1,1 +1,1 @@\n-Curious.\n+Brief.\n';
    expect(await shell.text('agents edit scout -s persona=Brief. -m', 'Less talk')).toContain(change);
    expect(await shell.text('agents diff scout')).toContain(change);
    expect(await shell.json('agents revert scout v1')).toMatchObject({ version: 3, persona: 'Curious.' });
    expect(await shell.json('agents clone scout ranger --from 2')).toMatchObject({
      name: 'ranger',
      persona: 'Brief.',
    });

    const history = await shell.rows('agents history scout');
    expect(history.map(([version, , cause, , what]) => [version, cause, what])).toEqual([
      ['VERSION', 'CAUSE', 'CHANGE'],
      ['3', 'revert to 1', 'persona'],
      ['2', 'edit', 'Less talk (persona)'],
      ['1', 'create', '-'],
    ]);
    expect(await shell.text('agents show scout 2')).toMatch(/reportsTo +lead\n.*\npersona\n {2}Brief\.\n/s);
    expect((await shell.rows('agents chart')).map(([name]) => name).join()).toBe('NAME,lead,  ranger,  scout');
  });

  it('are listed by a filter, paused and deleted', async () => {
    const { id } = await admin.createAgent({ name: 'scout' });
    await admin.createAgent({ name: 'aide', reportsTo: id });
    await shell.text('agents pause scout');
    expect(await shell.rows('agents list --status paused')).toEqual([
      ['NAME', 'STATUS', 'VERSION', 'ROLE', 'TITLE'],
      ['scout', 'paused by hand', '1', '-', 'Tester'],
    ]);
    expect(await shell.run('agents delete scout')).toMatchObject(failure(5, /--reassign-to/));
    await shell.text('agents delete scout --reassign-to none');
    expect((await shell.json('agents list')).items).toMatchObject([{ name: 'aide', reportsTo: null }]);
    expect(await shell.text('agents show', id)).toMatch(/status +deleted/);
  });

  it.each(['\r\n', '\r'])('take piped fields whose lines end in %j, with the flags over them', async (end) => {
    const yaml = ['\ufefftitle: Old', 'persona: |-', '  Zwölf', '  十二', ''].join(end);
    await shell.piping(yaml).text('agents create scout -f - --title New');
    expect(await scout()).toMatchObject({ title: 'New', persona: 'Zwölf\n十二' });
  });

  it('get a runtime policy key by key', async () => {
    await shell.text('agents create scout -s runtime_policy.max_iterations:=7');
    await shell.text('agents edit scout -s runtime_policy.context.bootstrap_max_chars:=5000');
    expect((await scout()).runtime_policy).toMatchObject({
      max_iterations: 7,
      context: { bootstrap_max_chars: 5000 },
    });
  });

  it("are changed in the person's editor, whose text is kept if it is refused", async () => {
    await admin.createAgent({ name: 'scout', persona: 'Curious.' });
    const editing = (change) =>
      shell.with({ EDITOR: `sed -i.old 's/${change}/'`, TMPDIR: shell.cwd }).run('agents edit scout');
    expect(await editing('Curious/Brief')).toMatchObject({ status: 0 });

    const refused = await editing('strictMode: false/strictMode: perhaps');
    expect(refused).toMatchObject(failure(1, /strictMode/));
    expect(readFileSync(/kept in (.*)/.exec(refused.stderr)[1], 'utf8')).toContain('perhaps');
    expect(await scout()).toMatchObject({ version: 2, persona: 'Brief.' });
  });
});

describe('self-edits', () => {
  it('are decided by their id alone, and a stale one can only be rejected', async () => {
    const agent = await admin.createAgent({ name: 'scout', persona: 'Wordy.', selfEdit: { enabled: true } });
    const itself = await admin.asAgent(agent);
    const propose = (persona) => ok(itself.post('/v1/agents/@scout/self-edits', { reason: 'Why not', persona }));
    const [first, second] = [await propose('Terse.'), await propose('Silent.')];

    const program = shellOf(await admin.member('editor', { kind: 'service' }));
    expect(await program.run('self-edits approve', first.id)).toMatchObject(failure(3, /human/));
    expect(await shell.text('self-edits approve', first.id)).toMatch(/\+Terse\..*which made version 2/s);
    expect((await shell.rows('self-edits')).slice(1)).toEqual([[second.id, 'scout', 'stale', 'Why not']]);
    expect(await shell.run('self-edits approve', second.id)).toMatchObject({ status: 5 });
    expect(await shell.json('self-edits reject', second.id, '-m', 'Too late')).toMatchObject({
      status: 'rejected',
      comment: 'Too late',
    });
    expect(await scout()).toMatchObject({ version: 2, persona: 'Terse.' });
  });
});

describe('a failure', () => {
  it.each([
    ['agents edit scout -s strictMode=yes', 1, /strictMode must be/],
    ['agents edit scout -f absent.yaml', 1, /Cannot read fields from absent.yaml.\nno such file/],
    ['agents edit scout -s monthlyBudgetCents=5', 1, /write monthlyBudgetCents:=/],
    ['agents list --as-of yesterday', 1, /^--as-of must be a time/],
    ['events --type Nothing', 1, /^--type must be/],
    ['export scout -o .', 1, /^Cannot write \.: it is a folder/],
    ['sync /dev/null', 2, /is not a folder/],
    ['agents edit scout', 2, /--set or --file/],
    ['agents revert scout last', 2, /whole number/],
    ['agents list --token nonsense', 3, /token/],
    ['agents show nobody', 4, /no agent nobody/],
    ['self-edits approve nothing', 4, /no proposal nothing/],
    ['agents create scout', 5, /^The name scout is taken in this workspace.\n$/],
    [
      'agents edit scout --title New --if-match 7',
      5,
      /^Nothing was changed. Someone has changed the agent meanwhile: it is at version 1/,
    ],
  ])('of `%s` has the status %i, names its cause and changes nothing', async (words, status, cause) => {
    const before = await admin.createAgent({ name: 'scout' });
    expect(await shell.run(words)).toMatchObject({ ...failure(status, cause), stdout: '' });
    expect(await scout()).toEqual(before);
  });

  it.each([
    ['title: a\npersona: Note: hunter2', /Line 2 has ": " inside a value/],
    ['identity:\n\ttone: hunter2', /Line 2 is indented with a tab/],
    ['title: a\ntitle: hunter2', /Line 2 gives a field for the second time/],
    ['title: "hunter2', /Line 1 lacks a closing quote/],
    ['mail:\n  password: *hunter2', /Line 2 has a value that starts with \*/],
    ['mail:\n  password: !hunter2', /Line 2 has a YAML tag/],
    ['{"title": "hunter2",, }', /Line 1 has something at column 21/],
    ['---\ntitle: a\n---\nhunter2', /Line 3 .*`muster import`/],
  ])('to read %j names the line and the cause, and quotes nothing', async (yaml, cause) => {
    const outcome = await shell.piping(yaml).run('agents create scout -f -');
    expect(outcome).toMatchObject(failure(1, cause));
    expect(outcome.stderr).not.toContain('hunter2');
  });

  it('is JSON with --json', async () => {
    const { stderr } = await shell.run('agents create scout -s colour=red --json');
    expect(JSON.parse(stderr).error).toMatchObject({ errors: [{ path: 'colour' }] });
  });
});
