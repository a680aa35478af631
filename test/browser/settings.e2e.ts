import { button, confirm, expect, field, goTo, openTab, row, test } from './fixtures';

const COLLECTIONS = [
  { path: 'members', noun: 'member', name: 'group:qa', fields: { Subject: 'group:qa' } },
  { path: 'budget-policies', noun: 'policy', name: 'Teams', fields: { Name: 'Teams' }, edit: 'Name' },
  {
    path: 'skills',
    noun: 'skill',
    name: 'lint',
    fields: { Name: 'lint', Description: 'Lints.' },
    edit: 'Description',
  },
  {
    path: 'models',
    noun: 'model',
    name: 'small',
    fields: { Provider: 'local', Model: 'small' },
    edit: 'Provider',
  },
  {
    path: 'runtime-profiles',
    noun: 'profile',
    name: 'shell',
    fields: { Name: 'shell', Command: 'run' },
    edit: 'Command',
  },
  {
    path: 'git-remotes',
    noun: 'remote',
    name: 'app',
    fields: { Id: 'app', Address: 'https://git.example.test/app' },
    edit: 'Address',
  },
];

for (const { path, noun, name, fields, edit } of COLLECTIONS) {
  test(`adds, edits and removes a ${noun}`, async ({ page, open }) => {
    await open(`settings/${path}`);
    await button(page, `Add ${noun}`).click();
    for (const [label, text] of Object.entries(fields)) await field(page, label).fill(text);
    await confirm(page, 'Add');

    await button(page, `Edit ${name}`).click();
    if (edit) await field(page, edit).fill(`${fields[edit]}-Auditor`);
    else await page.getByRole('checkbox', { name: 'Auditor' }).check();
    await confirm(page, 'Save');
    await page.reload();
    await expect(row(page, name)).toContainText('Auditor');

    await row(page, name).getByRole('button', { name: 'Remove' }).click();
    await confirm(page, 'Remove');
    await expect(row(page, name)).toBeHidden();
  });
}

test("shows a webhook's secret once, and replaces it", async ({ page, api, open }) => {
  await open('settings/webhooks');
  await button(page, 'Add webhook').click();
  // Switched off, it is never called.
  await page.getByRole('switch', { name: 'Deliver events' }).press('Space');
  await field(page, 'Address').fill('no address');
  await button(page, 'Add').click();
  await expect(field(page, 'Address')).toHaveAttribute('aria-invalid', 'true');
  await expect(page.getByRole('switch')).not.toBeChecked();
  await field(page, 'Address').fill('https://hooks.example.test/muster');
  await confirm(page, 'Add');
  const secret = page.getByText(/^whsec_/);
  const first = await secret.textContent();
  await page.keyboard.press('Escape');
  await confirm(page, 'Done');
  expect(await api.all('listWebhooks')).toMatchObject([{ enabled: false }]);

  await page.getByRole('link', { name: 'hooks.example.test' }).click();
  await button(page, 'New secret').click();
  await confirm(page, 'Replace');
  await expect(secret).not.toHaveText(first);
});

test("a setting's save keeps someone else's change, and shows one that it would replace", async ({
  page,
  api,
  open,
}) => {
  const put = (description, body) => api.putSkill({ slug: 'lint', body: { name: 'lint', description, body } });
  const stored = () => api.getSkill({ slug: 'lint' });
  await put('Old.', 'Old.');
  await open('settings/skills');
  await button(page, 'Edit lint').click();
  await field(page, 'Description').fill('Mine.');
  await put('Old.', 'Their body.');
  await confirm(page, 'Save');
  expect(await stored()).toMatchObject({ description: 'Mine.', body: 'Their body.' });

  await expect(row(page, 'lint')).toContainText('Mine.');
  await button(page, 'Edit lint').click();
  await field(page, 'Description').fill('Mine again.');
  await put('Theirs.', 'Their next body.');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog').locator('del, ins')).toHaveText(['Theirs.', 'Mine again.']);
  expect(await stored()).toMatchObject({ description: 'Theirs.' });
  await confirm(page, 'Save');
  expect(await stored()).toMatchObject({ description: 'Mine again.', body: 'Their next body.' });
});

test('adding a member again leaves their roles alone', async ({ page, api, open, workspace: ws }) => {
  await api.putMember({ ws, subject: 'group:qa', body: { kind: 'human', roles: ['auditor'] } });
  await open('settings/members');
  await button(page, 'Add member').click();
  await field(page, 'Subject').fill('group:qa ');
  await button(page, 'Add').click();
  await expect(field(page, 'Subject')).toHaveAccessibleDescription(/is a member already/);
  expect(await api.all('listMembers', { ws })).toContainEqual(
    expect.objectContaining({ subject: 'group:qa', roles: ['auditor'] }),
  );
});

test('a dialog asks before Escape, Back or a reload drops what was typed', async ({ page, open }) => {
  await open('presence');
  await goTo(page, 'Settings');
  await openTab(page, 'Skills');
  await button(page, 'Add skill').click();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();

  await button(page, 'Add skill').click();
  await field(page, 'Body').fill('An hour of work.');
  for (const leave of [() => page.keyboard.press('Escape'), () => page.evaluate(() => history.back())]) {
    await leave();
    await expect(button(page, 'Keep editing')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(field(page, 'Name')).toBeFocused();
  }
  const asked = page.waitForEvent('dialog').then((question) => question.dismiss());
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await asked;
  await expect(field(page, 'Body')).toHaveValue('An hour of work.');
  await page.keyboard.press('Escape');
  await confirm(page, 'Discard');
  await expect(page).toHaveURL(/settings\/skills$/);
});

test("the workspace's guardrails say what the server decides by default", async ({ page, api, open }) => {
  const { id } = await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  const words = { allow: 'Allow', prompt: 'Ask a person', deny: 'Deny' };
  const { items } = await api.getGuardrailMatrix({ id });
  await open('settings/workspace');
  await expect(page.getByRole('main').locator('[data-tone]')).toHaveText(items.map(({ decision }) => words[decision]));
});
