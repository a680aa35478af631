import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { button, confirm, expect, field, goTo, link, openTab, row, save, scratch, test } from './fixtures';

const SCOUT = { name: 'scout', title: 'Scout', persona: 'Curious.' };
const id = '@scout';

test('creates an agent, writes and reorders its sections, and sees the prompt follow', async ({ page, api, open }) => {
  await open('agents');
  await button(page, 'New agent').click();
  await field(page, 'Name').fill('two words');
  await field(page, 'Title').fill('Scout');
  await button(page, 'Create').click();
  await expect(field(page, 'Name')).toHaveAttribute('aria-invalid', 'true');
  await expect(field(page, 'Name')).toBeFocused();
  await field(page, 'Name').fill('scout');
  await confirm(page, 'Create');

  await openTab(page, 'Instructions');
  await field(page, 'Onboarding').fill('Look around.');
  for (const name of ['Sources', 'Style']) {
    await button(page, 'Add section').click();
    await page.keyboard.type(name);
    await field(page, 'Text').last().fill(`About ${name}.`);
  }
  await button(page, 'Move Style up').press('Enter');
  await expect(button(page, 'Move Style up')).toBeFocused();
  await field(page, 'Change message').fill('First draft ✓');
  await save(page);

  const prefix = page.getByRole('group', { name: 'Cacheable prefix' });
  await expect(prefix).toContainText('## Style About Style. ## Sources About Sources.');
  await expect(prefix).not.toContainText('Look around.');
  await expect(page.getByRole('group', { name: 'Suffix' })).toContainText('Look around.');
  expect(await api.getVersion({ id, n: 2 })).toMatchObject({ message: 'First draft ✓' });
});

test('saves what was typed on several tabs as one version, with each error at its field', async ({
  page,
  api,
  open,
}) => {
  await api.createAgent({ body: SCOUT });
  await open('agents/@scout');
  await button(page, 'Add trait').click();
  await page.getByRole('dialog').getByLabel('Trait').fill('mood');
  await field(page, 'Value').fill('sunny');
  await confirm(page, 'Add');
  await openTab(page, 'Skills');
  await page.getByPlaceholder('Choose or type a slug').fill('search');
  await page.keyboard.press('Enter');
  await button(page, 'Write its own').click();
  await field(page, 'Description').fill('Finds things.');
  await openTab(page, 'Budget');
  await page.getByLabel('Monthly cap').clear();
  await page.getByLabel('Monthly cap').pressSequentially('12.05');
  await openTab(page, 'Mail');
  await field(page, 'Address').fill('scout@example.test');
  await page.getByLabel('New password').fill('hunter2');
  await openTab(page, 'Runtime policy');
  await page.getByLabel("History's share of the window").pressSequentially('0.05');
  const iterations = page.getByLabel('Iterations in a run');
  await iterations.fill('999');
  await button(page, 'Save').click();
  await expect(iterations).toHaveAccessibleDescription(/256/);

  await link(page, 'Presence').click();
  await confirm(page, 'Stay');
  await iterations.fill('64');
  await save(page);
  expect(await api.getAgent({ id })).toMatchObject({
    version: 2,
    identity: { mood: 'sunny' },
    ownSkills: [{ slug: 'search', description: 'Finds things.' }],
    monthlyBudgetCents: 1205,
    mail: { address: 'scout@example.test', hasPassword: true },
    runtime_policy: { version: 1, max_iterations: 64, context: { history_share: 0.05 } },
  });

  await openTab(page, 'Mail');
  await field(page, 'Address').fill('ranger@example.test');
  await save(page);
  expect((await api.getAgent({ id })).mail).toEqual({ address: 'ranger@example.test', hasPassword: true });
});

test('stays with an agent that was opened by its name, through a rename', async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await open('agents/@scout');
  await field(page, 'Name').fill('ranger');
  await save(page);
  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('ranger');
});

test("a save that meets someone else's change shows it, and keeps what was typed", async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await open('agents/@scout/instructions');
  await field(page, 'Persona').fill('Mine.');
  await api.patchAgent({ id, body: { persona: 'Theirs.', title: 'Their title' } });
  await button(page, 'Save').click();

  await expect(page.getByRole('alert')).toContainText('Not saved');
  const conflict = page.getByRole('region', { name: 'Conflict' });
  const persona = conflict.getByRole('radiogroup', { name: 'You both changed Persona' });
  await expect(persona.locator('del, ins')).toHaveText(['Theirs.', 'Mine.']);
  await conflict.getByText('What has changed since you began').click();
  await expect(conflict.getByRole('insertion')).toHaveText(['Their title', 'Theirs.', 'Mine.']);
  await expect(field(page, 'Persona')).toHaveValue('Mine.');
  expect((await api.getAgent({ id })).persona).toBe('Theirs.');

  await button(page, 'Keep my changes').click();
  await save(page);
  expect(await api.getAgent({ id })).toMatchObject({ version: 3, persona: 'Mine.', title: 'Their title' });
});

test('compares, labels, reverts and clones versions', async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await api.patchAgent({ id, body: { persona: 'Brief.' } });
  await open('agents/@scout/versions');
  await expect(page.getByRole('deletion')).toHaveText('Curious.');
  await expect(page.getByRole('insertion')).toHaveText('Brief.');

  await button(page, 'Label').click();
  await page.getByRole('dialog').getByRole('combobox').fill('production');
  await confirm(page, 'Set label');
  await expect(page.getByRole('link', { name: 'Version 2' })).toContainText('production');

  await page.getByRole('link', { name: /^Version 1/ }).click();
  await button(page, 'Revert to this').click();
  await confirm(page, 'Revert');
  expect(await api.getAgent({ id })).toMatchObject({ version: 3, persona: 'Curious.' });

  await page.getByRole('link', { name: /^Version 2/ }).click();
  await button(page, 'Remove the label production').click();
  expect(await api.all('listLabels', { id })).toHaveLength(1);
  await confirm(page, 'Remove');
  expect(await api.all('listLabels', { id })).toEqual([]);
  await button(page, 'Clone').click();
  await field(page, 'Name of the clone').fill('ranger');
  await confirm(page, 'Clone');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('ranger');
  expect((await api.getAgent({ id: '@ranger' })).persona).toBe('Brief.');
});

test('sets a guardrail, issues and revokes a token, and deletes a manager', async ({ page, api, open }) => {
  const scout = await api.createAgent({ body: SCOUT });
  await api.createAgent({ body: { name: 'cub', title: 'Cub', reportsTo: scout.id } });
  await open('agents/@scout/guardrails');
  await page.getByLabel('Push to git').selectOption('deny');
  await expect(page.getByText("By this agent's rule")).toBeVisible();
  expect(await api.all('listGuardrails')).toMatchObject([{ actionClass: 'gitPush', decision: 'deny' }]);

  await openTab(page, 'Tokens');
  await button(page, 'Issue token').click();
  await field(page, 'Name').fill('laptop');
  await confirm(page, 'Issue');
  await expect(page.getByRole('dialog')).toContainText('muster_');
  await page.keyboard.press('Escape');
  await confirm(page, 'Done');
  await button(page, 'Revoke laptop').click();
  await confirm(page, 'Revoke');
  expect(await api.all('listTokens', { id })).toEqual([]);

  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await confirm(page, 'Delete');
  await expect(page.getByRole('table', { name: 'Agents' }).getByRole('link')).toHaveText(['cub']);
});

test('imports dropped files, after a dry run', async ({ page, api, open }) => {
  await open('import');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['---\nname: Release Manager\n---\nYou ship.'], 'release.md'));
    transfer.items.add(new File([new Uint8Array([0xff, 0xfe, 0x41])], 'broken.md'));
    return transfer;
  });
  await page.getByRole('region', { name: 'Drop zone' }).dispatchEvent('drop', { dataTransfer });
  await expect(row(page, 'release-manager')).toContainText('To create');
  await expect(row(page, 'broken.md')).toContainText('not UTF-8');
  expect(await api.all('listAgents')).toEqual([]);

  await button(page, 'Import 1 file').click();
  await expect(row(page, 'release-manager')).toContainText('Created');
  await goTo(page, 'Agents');
  await expect(link(page, 'release-manager')).toBeVisible();
});

test('takes from a folder what the command line takes', async ({ page, muster, workspace, open }) => {
  for (const path of ['README.md', 'qa/AGENTS.md', 'lint/SKILL.md', 'lint/notes/rules.md']) {
    mkdirSync(dirname(scratch('team', path)), { recursive: true });
    writeFileSync(scratch('team', path), '---\ndescription: Checks.\n---\nText.\n');
  }
  // The command line's paths start at the root of the repository, which would be this project's.
  execFileSync('git', ['init', '--quiet', scratch('team')]);
  await muster.cli('import', scratch('team'), '--workspace', workspace, '--source', 'handbook');
  await open('import');
  await page.getByLabel('Source').fill('handbook');
  await page.locator('[webkitdirectory]').setInputFiles(scratch('team'));
  await expect(page.getByRole('table').locator('tbody tr')).toHaveText([/lint.*Unchanged/, /qa.*Unchanged/]);
});

test('approves one self-edit and rejects another', async ({ page, api, open, sampleTeam }) => {
  await sampleTeam();
  await open('self-edits');
  const [coder, reviewer] = ['coder', 'reviewer'].map((name) => page.getByRole('article', { name: `sample-${name}` }));
  await expect(coder).toContainText('a migration had no way back');
  await expect(coder.getByRole('insertion')).toHaveText('Give every migration a tested way back.');
  await button(coder, 'Approve').click();
  await expect(coder).toContainText('Decided by Local admin');
  await button(reviewer, 'Reject').click();
  await field(page, 'Comment').fill('Not now.');
  await confirm(page, 'Reject');
  await page.reload();
  await expect(page.getByText('Nothing is waiting')).toBeVisible();

  expect((await api.getPrompt({ id: '@sample-coder' })).prefix).toContain('Give every migration');
  await link(page, 'Rejected').click();
  await expect(reviewer).toContainText('Not now.');
});

test('takes a cap as it was meant or refuses it, on the tab that has the field', async ({ page, api, open }) => {
  await api.createAgent({ body: { ...SCOUT, monthlyBudgetCents: 500 } });
  await open('agents/@scout/budget');
  const cap = field(page, 'Monthly cap');
  await cap.fill('0.001');
  await openTab(page, 'Identity');
  await button(page, 'Save').click();
  await expect(cap).toBeFocused();
  await expect(cap).toHaveValue('0.001');
  await expect(cap).toHaveAccessibleDescription(/dollars and cents/);

  await cap.clear();
  await cap.pressSequentially('12,50');
  await save(page);
  expect(await api.getAgent({ id })).toMatchObject({ version: 2, monthlyBudgetCents: 1250 });
});

test('leads back from a moment before the agent was made', async ({ page, api, open }) => {
  const agent = await api.createAgent({ body: SCOUT });
  await open(`agents/${agent.id}?asOf=2020-01-01T00:00:00Z`);
  await expect(page.getByText('There was no such agent at this moment')).toBeVisible();
  await button(page, 'Back to now').click();
  await expect(field(page, 'Title')).toHaveValue('Scout');
});
