import { button, confirm, expect, field, save, test } from './fixtures';

const id = '@scout';
const dialog = (page) => page.getByRole('dialog');

async function withCanary(api) {
  await api.createAgent({ body: { name: 'scout', title: 'Scout', persona: 'One.' } });
  for (const persona of ['Two.', 'Three.', 'Four.']) await api.patchAgent({ id, body: { persona } });
  await api.putLabel({ id, label: 'staging', body: { version: 1 } });
  await api.putLabel({ id, label: 'staging', body: { version: 2, canary: { version: 3, percent: 10 } } });
}

test('promotes only the canary that the dialog names', async ({ page, api, open }) => {
  await withCanary(api);
  await open('agents/@scout/releases');
  await button(page, 'Promote the canary').click();
  await api.putLabel({ id, label: 'staging', body: { version: 2, canary: { version: 4, percent: 10 } } });
  await button(dialog(page), 'Promote').click();
  await expect(dialog(page)).toContainText(/Serve version 4.*someone has just changed this label/);
  expect(await api.all('listLabels', { id })).toMatchObject([{ version: 2, canary: { version: 4 } }]);
  await confirm(page, 'Promote');
  expect(await api.all('listLabels', { id })).toMatchObject([{ version: 4, canary: null }]);
});

test("a change to a label does not undo a colleague's rollback", async ({ page, api, open }) => {
  await withCanary(api);
  await open('agents/@scout/releases');
  await button(page, 'Change').click();
  await field(page, 'Percentage of runs').fill('20');
  await api.rollBackLabel({ id, label: 'staging', body: {} });
  await button(page, 'Set label').click();
  await expect(dialog(page)).toContainText('It now serves version 1.');
  expect(await api.all('listLabels', { id })).toMatchObject([{ version: 1, canary: null }]);
});

test('a draft does not bring back a text that was redacted under it', async ({ page, api, open }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout', persona: 'Ask Wilhelmina Example now' } });
  await open('agents/@scout/instructions');
  await field(page, 'Persona').fill('Ask Wilhelmina Example today');
  await api.redactText({ body: { text: 'Wilhelmina Example', reason: 'She asked' } });
  await button(page, 'Save').click();
  await expect(page.getByText('a text in Persona was redacted while you were editing')).toBeVisible();
  expect((await api.getAgent({ id })).persona).toBe('Ask [redacted] now');
  await field(page, 'Persona').fill('Ask the desk today');
  await save(page);
  expect((await api.getAgent({ id })).persona).toBe('Ask the desk today');
});

test('says why a dialog closed while one was typing, and that an approval has outlived its run', async ({
  page,
  api,
  open,
}) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await api.reportRun({ id, runId: 'r1', body: { status: 'running' } });
  await api.checkGuardrails({ id, body: { actions: ['gitPush'], runId: 'r1', requestApproval: { summary: 'Push.' } } });
  await open('agents/@scout/runs/r1');
  await button(page, 'Cancel the run').click();
  await field(page, 'Reason').fill('It loops');
  await api.cancelRun({ id, runId: 'r1', body: {} });
  await expect(page.getByText('“Cancel this run?” closed')).toBeVisible();
  await open('inbox');
  await expect(page.getByText('The run that asked for this was cancelled.')).toBeVisible();
});

test('quick typing in the agent picker never chooses an agent that does not match', async ({ page, api, open }) => {
  for (const name of ['alpha', 'scout', 'shipper']) await api.createAgent({ body: { name, title: name } });
  await open('agents/@scout');
  const picker = page.getByRole('combobox', { name: 'Reports to' });
  for (const [name, keys] of [
    ['shipper', ['ArrowDown', 'Enter']],
    ['alpha', ['Enter']],
  ]) {
    await picker.click();
    await expect(page.getByRole('option', { name })).toBeVisible();
    await picker.selectText();
    await picker.pressSequentially(name);
    for (const key of keys) await picker.press(key);
    await save(page);
    expect((await api.getAgent({ id })).reportsTo).toBe((await api.getAgent({ id: `@${name}` })).id);
  }
});

test('a policy that only warns is not shown as a stop', async ({ page, api, open }) => {
  const body = { name: 'Soft', monthlyBudgetCents: 100, scope: 'pooled', hardStopEnabled: false };
  const policy = await api.createBudgetPolicy({ body });
  const agent = await api.createAgent({ body: { name: 'scout', title: 'Scout', budgetPolicyId: policy.id } });
  await api.reportRun({ id, runId: 'r1', body: { status: 'completed', costCents: 150 } });
  for (const query of [`agent=${agent.id}`, `policy=${policy.id}`]) {
    await open(`budgets?${query}`);
    await expect(page.getByText('$1.50 spent of $1.00. This cap only warns, so runs go on.')).toBeVisible();
  }
});
