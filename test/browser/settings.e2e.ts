import { button, confirm, expect, field, row, test } from './fixtures';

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
  await confirm(page, 'Done');
  expect(await api.all('listWebhooks')).toMatchObject([{ enabled: false }]);

  await page.getByRole('link', { name: 'hooks.example.test' }).click();
  await button(page, 'New secret').click();
  await confirm(page, 'Replace');
  await expect(secret).not.toHaveText(first);
});
