import { ok } from '../support/api';
import { useMuster } from '../support/muster';
import { shellOf } from '../support/shell';

const muster = useMuster();

let admin, shell, agent;
beforeEach(async () => {
  admin = await muster.workspace();
  shell = shellOf(admin);
  agent = await admin.createAgent({ name: 'scout', monthlyBudgetCents: 100 });
});

const jsonLinesOf = (text) => text.match(/^{.*/gm).map((line) => JSON.parse(line));

it('presence --watch shows each change, outlasts an outage, and ends well on Ctrl-C', async () => {
  const watching = shell.start('presence --watch --interval 1');
  await watching.says(/scout +neverRun +active +0\/1 +0¢ of 100¢/);
  await muster.stop();
  await watching.says(/Trying again/).finally(() => muster.start());
  await admin.report(agent, 'r', { costCents: 120 });
  await watching.says(/Connected again.*scout +running +paused by budget +1\/1 +120¢ of 100¢/s);
  expect(await watching.kill('SIGINT')).toBe(0);
});

it('events --follow gives each new event once, through a restart of the server', async () => {
  const following = shell.start('events --follow --json');
  await following.says(/Following/);
  await ok(admin.post('agents/@scout/pause'));
  await following.says(/AgentPaused/);
  await muster.restart();
  await ok(admin.post('agents/@scout/resume'));
  await following.says(/AgentResumed.*\n/);
  expect(await following.kill('SIGINT')).toBe(0);
  expect(jsonLinesOf(following.output).map(({ type }) => type)).toEqual(['AgentPaused', 'SealIssued', 'AgentResumed']);
});

it('events prints the feed so far, by type, and goes on after a cursor', async () => {
  await admin.report(agent, 'r', { costCents: 120 });
  const [{ cursor }] = jsonLinesOf(await shell.text('events --agent scout --json'));
  const rows = await shell.rows('events --type AgentCreated,BudgetHardStopped --after', cursor);
  expect(rows.map((row) => row.slice(1, 3))).toEqual([['BudgetHardStopped', 'scout: 120¢ of 100¢']]);
});

it('audit lists who did what to which agent, and says when there is more', async () => {
  const editor = await admin.member('editor', { claims: { name: 'An editor' } });
  await ok(editor.post('agents/@scout/pause'));
  expect(await shell.run('audit -n 1')).toMatchObject({
    stdout: expect.stringMatching(/^TIME.*\n\S+ +AgentPaused +An editor +scout .*\n$/),
    stderr: expect.stringContaining('raise --limit'),
  });
});

it('audit seals and exports a history that verifies, until a word of it is changed', async () => {
  await shell.text('audit keys -o keys.json');
  await shell.text('audit seal -o seal.json');
  const history = await shell.text('audit export');
  shell.save({ 'true.ndjson': history, 'false.ndjson': history.replace('Tester', 'Jester') });
  const verify = (source) => shell.run(`audit verify ${source} --seal seal.json`);
  expect(await verify('true.ndjson --key keys.json')).toMatchObject({ status: 0 });
  expect(await verify('--server')).toMatchObject({ status: 0 });
  expect(await verify('false.ndjson')).toMatchObject({ status: 1, stdout: expect.stringMatching(/^FAILED/) });
});
