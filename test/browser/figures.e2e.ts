import { readFileSync } from 'node:fs';
import {
  button,
  chooseAgent,
  confirm,
  download,
  expect,
  field,
  goTo,
  link,
  openTab,
  region,
  row,
  test,
} from './fixtures';
import { controlledAgent } from './scenes';

const id = '@scout';
const create = (api, name, fields) => api.createAgent({ body: { name, title: name, ...fields } });
const report = (api, name, runId, body) =>
  api.reportRun({ id: `@${name}`, runId, body: { status: 'completed', ...body } });

test('shows money exactly, so that rows add up and a cap is not reached early', async ({ page, api, open }) => {
  for (const [name, costCents] of Object.entries({ ann: 1.49, bob: 1.4, cy: 1.05, dee: 99.6 })) {
    await create(api, name, { monthlyBudgetCents: 100 });
    await report(api, name, 'r', { costCents });
  }
  await open('spend');
  await expect(page.getByRole('table', { name: 'Spend by agent' }).locator('td:last-child')).toHaveText([
    '$0.996',
    '$0.0149',
    '$0.014',
    '$0.0105',
  ]);
  await expect(page.getByText('Total$1.0354')).toBeVisible();
  await goTo(page, 'Presence');
  await expect(row(page, 'dee')).toContainText('$0.996 of $1.00');
});

test("puts a pool's stop above the list, with the pool's spend and a link to it", async ({ page, api, open }) => {
  const pool = await api.createBudgetPolicy({ body: { name: 'Research', monthlyBudgetCents: 1000, scope: 'pooled' } });
  await api.createBudgetPolicy({ body: { name: 'Open', monthlyBudgetCents: 0 } });
  for (const name of ['scout', 'spender']) await create(api, name, { budgetPolicyId: pool.id });
  await report(api, 'scout', 'r', { costCents: 100 });
  await report(api, 'spender', 'broke', { status: 'error', costCents: 950, error: 'Out of money.' });
  await open('presence');
  await expect(row(page, 'scout')).toContainText(
    /Budget stop.*\$10\.50 of \$10\.00.*The pool Research; its own part is \$1\.00/,
  );
  await link(region(page, 'Needs attention'), "spender's last run failed").click();
  await expect(page.getByRole('alert')).toContainText('Out of money.');
  await page.goBack();
  await link(region(page, 'Needs attention'), "scout's pool spent $10.50 of $10.00").click();
  await expect(region(page, 'Research')).toContainText('$10.50 spent of $10.00. Nothing is left');
  await link(page, 'scout').click();
  await openTab(page, 'Budget');
  await expect(page.getByLabel('Budget policy').locator('option')).toHaveText([
    'None',
    'Open (no monthly cap)',
    'Research ($10.00 a month)',
  ]);
});

test("shows a budget's caps, holds and forecast, and takes a price and a correction", async ({
  page,
  api,
  open,
  workspace,
}) => {
  await controlledAgent(api, workspace);
  await open('budgets');
  await chooseAgent(page, 'Agent', 'shipper');
  await expect(region(page, 'This month')).toContainText(/\$2\.50 spent of \$10\.00\. At this rate/);
  await expect(page.getByRole('img', { name: 'What is left of the cap, by day' })).toBeVisible();
  await expect(row(page, 'Today').getByRole('cell')).toHaveText([/Its own cap/, '$8.00', '$2.50', '$0.40', '$5.10']);
  await link(page.getByRole('table', { name: 'Holds' }), 'r1').click();
  await button(page, 'Correct the cost').click();
  await field(page, 'Its true cost').fill('0.0125');
  await field(page, 'Reason').fill('A typo');
  await confirm(page, 'Correct');
  await goTo(page, 'Budgets');
  await expect(row(page, 'A typo')).toContainText('$2.50 to $0.0125');

  await link(page, 'Edit prices').click();
  await button(page, 'Add model').click();
  for (const [label, text] of Object.entries({
    Provider: 'acme',
    Model: 'small',
    'Input price': '0.075',
    'Output price': '3',
  }))
    await field(page, label).fill(text);
  await confirm(page, 'Add');
  await expect(row(page, 'small')).toContainText('Input $0.075, Output $3.00');
  expect(await api.all('listModels')).toMatchObject([{ prices: { input: 7.5, output: 300 } }]);
});

test('starts and promotes a canary, and compares the versions', async ({ page, api, open }) => {
  await create(api, 'scout');
  await api.patchAgent({ id, body: { persona: 'Bold.' } });
  await report(api, 'scout', 'a', { version: 1, costCents: 10 });
  await report(api, 'scout', 'b', { version: 2, status: 'error' });
  await open('agents/@scout/releases');
  await expect(row(page, 'Version 2')).toContainText('1 (100%)');
  await button(page, 'New label').click();
  for (const [label, text] of Object.entries({
    Label: 'live',
    Version: '1',
    "Canary's version": '2',
    'Percentage of runs': '25',
  }))
    await field(page, label).fill(text);
  await confirm(page, 'Set label');
  await expect(region(page, 'live')).toContainText(/Version 1, to 75% of runs.*Version 2, to 25% of runs/);
  await button(page, 'Promote the canary').click();
  await confirm(page, 'Promote');
  expect(await api.all('listLabels', { id })).toMatchObject([{ version: 2, canary: null }]);
});

test('finds runs by state, id, error, version and date, and shows each as it is', async ({ page, api, open }) => {
  await create(api, 'scout', { persona: 'Curious.' });
  const [failed, retried] = ['nightly-report-2027-01-15-0001', 'nightly-report-2027-01-15-0002'];
  await report(api, 'scout', failed, { liveness: 'failed', version: 1, error: 'TypeError: boom\n    at main.js:1' });
  await report(api, 'scout', retried, { status: 'running', error: 'A first try failed.' });
  await open('runs');
  const ids = page.getByRole('table').getByRole('link', { name: 'nightly' });
  for (const [set, unset, found] of [
    [() => page.getByLabel('State').selectOption('failed'), () => page.getByLabel('State').selectOption(''), [failed]],
    ...Object.entries({ '0002': retried, typeerror: failed }).map(([text, run]) => [
      () => page.getByRole('searchbox').fill(text),
      () => page.getByRole('searchbox').clear(),
      [run],
    ]),
    [() => field(page, 'Version').fill('1'), () => field(page, 'Version').clear(), [failed]],
    [() => page.getByLabel('Until').fill('2020-01-01T12:00'), () => page.getByLabel('Until').clear(), []],
  ]) {
    await set();
    await expect(ids).toHaveText(found);
    await unset();
    await expect(ids).toHaveText([retried, failed]);
  }

  await link(page, failed).click();
  expect(await page.getByRole('alert').locator('pre').innerText()).toBe('TypeError: boom\n    at main.js:1');
  await open(`agents/@scout/runs/${retried}`);
  await expect(region(page, 'Prompt')).toContainText('has not reported a prompt');
  await report(api, 'scout', retried, { version: 1 });
  await expect(region(page, 'Prompt')).toContainText('Curious.');
  await expect(page.getByText('Succeeded')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('shows the past with the names, skills and prompt of that time, and no future', async ({ page, api, open }) => {
  const boss = await create(api, 'boss');
  await api.putSkill({ slug: 'lint', body: { description: 'Old text.' } });
  const scout = await create(api, 'scout', { reportsTo: boss.id, skills: ['lint'] });
  await api.patchAgent({ id: boss.id, body: { name: 'chief' } });
  await api.putSkill({ slug: 'lint', body: { description: 'New text.' } });
  await api.deleteAgent({ id });
  await open(`agents/${scout.id}/skills?asOf=${scout.createdAt}`);
  await expect(link(page, 'boss')).toBeVisible();
  await expect(region(page, 'Skills')).toContainText('Old text.');
  await expect(region(page, 'Prompt')).toContainText('lint: Old text.');

  await page.getByLabel('Moment').fill('2999-01-01T12:00');
  await expect(page.getByText('That moment has not come yet.')).toBeVisible();
  await expect(page).not.toHaveURL(/2999/);
  await open('presence?asOf=2999-01-01');
  await expect(page.getByText('so this is the present')).toBeVisible();
});

test("names a self-edit's author and what ids stand for, and offers no empty revert", async ({
  page,
  api,
  open,
  asAgent,
}) => {
  await create(api, 'scout', { selfEdit: { enabled: true } });
  const proposal = await (await asAgent(id)).proposeSelfEdit({ id, body: { reason: 'Clearer', persona: 'Clear.' } });
  await api.approveSelfEdit({ id, pid: proposal.id });
  await api.revertAgent({ id, n: 1 });
  await open('agents/@scout/versions?version=1');
  await expect(page.getByRole('link', { name: /^Version 2/ })).toContainText('scout (approved by Local admin)');
  await button(page, 'Revert to this').click();
  await expect(page.getByRole('dialog')).toContainText('nothing to revert');
  await expect(button(page, 'Revert')).toBeDisabled();

  const ids = {
    reportsTo: (await create(api, 'boss')).id,
    budgetPolicyId: (await api.createBudgetPolicy({ body: { name: 'Teams', monthlyBudgetCents: 1 } })).id,
    runtimeProfileId: (
      await api.createRuntimeProfile({ body: { name: 'shell', command: 'sh', protocolFamily: 'cli' } })
    ).id,
  };
  await api.patchAgent({ id, body: ids });
  const inserted = async () => (await page.getByRole('insertion').allTextContents()).sort();
  await open('agents/@scout/versions');
  await expect.poll(inserted).toEqual(['Teams', 'boss', 'shell']);
  await expect(page.getByRole('figure').first()).toContainText(/Before.*After/);
  await open('audit');
  await button(page, 'Details').first().click();
  await expect.poll(inserted).toEqual(['Teams', 'boss', 'shell']);
});

test('exports the entries that it lists, under a name that says so, or says that it failed', async ({
  page,
  api,
  open,
}) => {
  const agent = await create(api, 'scout');
  await report(api, 'scout', 'r', {});
  await api.pauseAgent({ id });
  await open(`audit?agentId=${agent.id}`);
  await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(2);
  const these = page.getByRole('menuitem', { name: 'These entries as CSV' });
  await button(page, 'Export').click();
  const { name, path } = await download(page, these);
  expect([name, readFileSync(path, 'utf8').trim().split('\n').length - 1]).toEqual([
    expect.stringMatching(/filtered-history\.csv$/),
    2,
  ]);

  await page.route('**/audit/export*', (route) => route.abort());
  await button(page, 'Export').click();
  await these.click();
  await expect(page.getByRole('alert')).toContainText('nothing was saved');
});

test('names the agents that use a setting before it is removed', async ({ page, api, open }) => {
  await api.putSkill({ slug: 'lint', body: { description: 'Lints.' } });
  await api.createModel({ body: { adapterId: 'acme', modelId: 'small' } });
  await create(api, 'bystander');
  await create(api, 'scout', {
    skills: ['lint'],
    modelId: 'small',
    budgetPolicyId: (await api.createBudgetPolicy({ body: { name: 'Teams', monthlyBudgetCents: 1 } })).id,
    runtimeProfileId: (
      await api.createRuntimeProfile({ body: { name: 'shell', command: 'sh', protocolFamily: 'cli' } })
    ).id,
  });
  for (const [tab, name] of Object.entries({
    skills: 'lint',
    models: 'small',
    'runtime-profiles': 'shell',
    'budget-policies': 'Teams',
  })) {
    await open(`settings/${tab}`);
    await button(page, `Remove ${name}`).click();
    await expect(page.getByRole('dialog').getByRole('link')).toHaveText(['scout']);
  }
  await button(page, 'Remove').click();
  await expect(page.getByRole('alert')).toContainText('Agents use this budget policy: scout.');
});
