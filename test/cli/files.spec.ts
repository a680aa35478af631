import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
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
    expect(await shell.text('import team --dry-run')).toContain('3 files: 3 created. This was a dry run');
    expect(await admin.list('agents')).toEqual([]);

    const { skipped } = await shell.json('import team');
    expect(skipped.map(({ path }) => path).sort()).toEqual(['README.md', 'skills/triage/notes.md']);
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
