import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { chartOf, markdown } from '../support/imports';
import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { failure, shellOf } from '../support/shell';

const muster = useMuster();

let admin, shell;
beforeEach(async () => {
  admin = await muster.workspace();
  shell = shellOf(admin);
});

const TEAM = {
  'team/aide.md': '\ufeff---\r\nname: Aide\r\nreportsTo: lead\r\nskills: triage\r\n---\r\n\r\nHelpful.\r\n',
  'team/lead/AGENTS.md': 'Decisive.\n\n## Priorities\n\nFaults first.\n',
  'team/skills/triage/SKILL.md': '---\nname: triage\ndescription: Sorts faults.\n---\n\nWorst first.\n',
  'team/skills/triage/notes.md': 'Not an agent.',
  'team/README.md': 'Not an agent either.',
};

const textOf = (name) => readFileSync(shell.path(name), 'utf8');

describe('import', () => {
  it('takes a folder, after a dry run that stores nothing, and a second time changes nothing', async () => {
    shell.save(TEAM);
    expect(await shell.run('import team --dry-run')).toMatchObject({
      status: 7,
      stdout: expect.stringContaining('3 files: 3 created. This was a dry run'),
    });
    expect(await admin.list('agents')).toEqual([]);

    const { skipped } = await shell.json('import team');
    expect(skipped.map(({ path }) => path).sort()).toEqual(['README.md']);
    const [aide, lead] = await admin.list('agents');
    expect([aide.name, aide.reportsTo]).toEqual(['aide', lead.id]);

    const history = await admin.history();
    expect(await shell.text('import team')).toContain('3 files: 3 unchanged.');
    expect(await admin.history()).toEqual(history);
  });

  it('names each bad file with its line, takes the rest, and ends with 1', async () => {
    shell.save({
      'team/good.md': 'Fine.',
      'team/latin.md': Buffer.from('Fine.\nZwölf.', 'latin1'),
      'team/twice.md': '---\nname: one\nname: two\n---\n',
    });
    const { status, stdout } = await shell.run('import team');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/latin\.md:2: .*UTF-8.*\n.*twice\.md:3: /)]);
    expect(await admin.list('agents')).toMatchObject([{ name: 'good' }]);
    expect(await shell.run('import elsewhere')).toMatchObject(failure(4, /no file or folder elsewhere/));
  });

  it('tells no change, changes and conflicts apart, and shows them by field', async () => {
    shell.save({ 'team/ann.md': markdown('title: Old\ntools: Read') });
    await shell.text('import team');
    expect((await shell.run('import team --dry-run')).status).toBe(0);

    shell.save({ 'team/ann.md': markdown('title: New\ntools: Grep') });
    expect(await shell.run('import team --dry-run')).toMatchObject({
      status: 7,
      stdout: expect.stringMatching(/title \(changed\)\n +-"Old"\n +\+"New"\n +metadata.tools \(changed\)/),
    });
    await ok(admin.patch('agents/@ann', { title: 'Ours' }));
    for (const command of ['import team --dry-run', 'import team'])
      expect(await shell.run(command)).toMatchObject({
        status: 5,
        stdout: expect.stringMatching(/before +Old\n +file +New\n +muster +Ours/),
      });
    await shell.text('import team --prefer file');
    expect(await admin.read('agents/@ann')).toMatchObject({ title: 'New' });
  });

  it('keeps folders apart, whether they are named in turn, together or by their parent', async () => {
    for (const team of ['red', 'teal'])
      shell.save({ [`all/${team}/lead.md`]: 'Leads.', [`all/${team}/${team}.md`]: markdown('reportsTo: lead') });
    for (const folders of ['all/red', 'all/teal', 'all/red all/teal', 'all']) await shell.text(`import ${folders}`);
    expect(await chartOf(admin)).toEqual({ lead: null, red: 'lead', 'lead-2': null, teal: 'lead-2' });
  });

  it('knows every clone of a repository, follows a moved file, and prunes a deleted one', async () => {
    const clone = (folder, remote, files) => {
      shell.save(files);
      for (const args of [
        ['init', '-q'],
        ['remote', 'add', 'origin', remote],
      ])
        execFileSync('git', args, { cwd: shell.path(folder) });
    };
    clone('a', 'git@example.test:Acme/team.git', { 'a/x/ann.md': 'Ann.', 'a/x/bob.md': 'Bob.', 'a/z/cy.md': 'Cy.' });
    shell.save({ 'a/.gitignore': 'dist/', 'a/dist/copy.md': 'Built.' });
    await shell.text('import a');
    clone('b', 'https://ci:secret@example.test/acme/team', { 'b/x/new/ann.md': 'Ann, rewritten.' });
    const { items, missing } = await shell.json('import b/x');
    expect([items, missing]).toMatchObject([[{ outcome: 'updated', movedFrom: 'x/ann.md' }], [{ name: 'bob' }]]);

    shell.save({ 'b/x/bad.md': '---\n' });
    expect((await shell.run('import b/x --prune')).stdout).toContain('Nothing was pruned');
    rmSync(shell.path('b/x/bad.md'));
    expect((await shell.run('import b/x --prune --dry-run')).status).toBe(7);
    await shell.text('import b/x --prune');
    expect((await admin.list('agents')).map(({ lifecycleStatus }) => lifecycleStatus)).toEqual([
      'active',
      'archived',
      'active',
    ]);
    expect((await shell.run('import b/x --prune --dry-run')).status).toBe(0);
    expect(JSON.stringify(await admin.list('audit'))).not.toContain('secret');
  });

  it('finds a manager whose file goes in a later request', async () => {
    const filler = 'x'.repeat(6 * 1024 * 1024);
    shell.save({ 'team/a/aide.md': markdown('reportsTo: zed'), 'team/z/zed.md': 'Leads.' });
    for (const name of ['b', 'c', 'd'])
      shell.save({ [`team/${name}/AGENTS.md`]: markdown(`name: ${name}`), [`team/${name}/big.txt`]: name + filler });
    const { items } = await shell.json('import team');
    expect(items[0]).toMatchObject({ name: 'aide', outcome: 'created', warnings: [] });
    expect(await chartOf(admin)).toMatchObject({ aide: 'zed' });
  });

  it('shows a progress bar on a terminal', async () => {
    shell.save(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`team/${index}.md`, 'Text.'])));
    expect(await shell.onTerminal('import team')).toMatch(/Importing \[[#.]{30}\] \d+%.*300 created/s);
  });

  it('finds nothing to change in an export', async () => {
    await admin.createAgent({
      name: 'scout',
      strictMode: true,
      sections: [{ name: 'Aim', content: 'Far.' }],
    });
    await shell.text('export scout -o scout.md');
    expect(textOf('scout.md')).toContain('strictMode: true');
    expect(await shell.text('import scout.md')).toContain('1 file: 1 unchanged.');
  });
});

describe('sync', () => {
  beforeEach(() => {
    shell.save(TEAM);
    return shell.text('import team');
  });

  it('writes files and skill links, removes what no longer applies, and spares what a person changed', async () => {
    await shell.text('sync out');
    expect(textOf('out/aide/.agents/skills/triage/SKILL.md')).toContain('Worst first.');

    shell.save({ 'out/lead/AGENTS.md': 'Mine.' });
    await ok(admin.post('agents/@aide/archive'));
    expect(await shell.run('sync out')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('lead/AGENTS.md: It was changed by hand'),
    });
    expect([existsSync(shell.path('out/aide')), textOf('out/lead/AGENTS.md')]).toEqual([false, 'Mine.']);
    await shell.text('sync out --force');
    expect(textOf('out/lead/AGENTS.md')).toContain('Faults first.');
  });

  it("gives back every byte of an agent's and a skill's folder", async () => {
    const files = { 'lead/SOUL.md': 'Soul.', 'skills/triage/bin/go': Buffer.from([0, 255, 13, 10]) };
    for (const [path, content] of Object.entries(files)) shell.save({ [`team/${path}`]: content });
    chmodSync(shell.path('team/skills/triage/bin/go'), 0o755);
    shell.save({ 'team/skills/triage/SKILL.md': markdown('name: "Triage"\ndescription: Sorts.\nlicense: MIT') });
    await shell.text('import team');
    await shell.text('sync out');

    const script = shell.path('out/aide/.agents/skills/triage/bin/go');
    expect([readFileSync(script), statSync(script).mode & 0o100]).toEqual([files['skills/triage/bin/go'], 0o100]);
    expect([textOf('out/aide/AGENTS.md'), textOf('out/lead/SOUL.md')]).toEqual([TEAM['team/aide.md'], 'Soul.']);
    expect(textOf('out/aide/.agents/skills/triage/SKILL.md')).toBe(
      markdown('name: "triage"\ndescription: Sorts.\nlicense: MIT'),
    );
    expect(await shell.text('export aide')).toBe(TEAM['team/aide.md']);
  });

  it('writes files whose edits import into their agents, and stay there', async () => {
    await ok(admin.patch('agents/@lead', { title: 'Chief' }));
    await shell.text('sync out');
    await ok(admin.patch('agents/@lead', { title: 'Boss' }));
    shell.save({ 'out/lead/AGENTS.md': textOf('out/lead/AGENTS.md').replace('Decisive', 'Calm') });
    renameSync(shell.path('out'), shell.path('moved'));
    expect(await shell.text('import moved')).toContain('2 files: 1 unchanged, 1 updated.');
    await shell.text('import team');
    expect(await admin.read('agents/@lead')).toMatchObject({ title: 'Boss', persona: 'Calm.' });
  });

  it.each([
    ['a synced folder', 'sync out', 'out/lead/AGENTS.md', 'import out'],
    ['an export', 'export lead -o copy.md', 'copy.md', 'import copy.md --into lead'],
  ])('does not let %s undo a later import', async (_, write, path, read) => {
    await shell.text(write);
    shell.save({ 'team/lead/AGENTS.md': TEAM['team/lead/AGENTS.md'].replace('Faults', 'Users') });
    await shell.text('import team');
    shell.save({ [path]: textOf(path).replace('Decisive', 'Calm') });
    await shell.text(read);
    expect(await admin.read('agents/@lead')).toMatchObject({
      title: 'lead',
      persona: 'Calm.',
      sections: [{ content: 'Users first.' }],
    });
    await shell.text('sync out');
    expect(textOf('out/lead/AGENTS.md')).toMatch(/Calm.*Users/s);
  });

  it('touches nothing outside the folder, by a link or by a path in its record', async () => {
    shell.save({ 'outside/kept': 'Kept.', 'out/.muster-sync/written.json': '{"../outside/kept": ""}' });
    mkdirSync(shell.path('out/lead'));
    symlinkSync(shell.path('outside/kept'), shell.path('out/lead/AGENTS.md'));
    symlinkSync(shell.path('outside'), shell.path('out/aide'));

    const { status, stdout } = await shell.run('sync out --force');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/not a path inside.*aide is a link/s)]);
    expect([readdirSync(shell.path('outside')), textOf('outside/kept')]).toEqual([['kept'], 'Kept.']);
  });
});
