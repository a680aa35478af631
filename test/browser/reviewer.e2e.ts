import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { button, chooseAgent, confirm, download, expect, field, goTo, link, row, scratch, test } from './fixtures';

test('filters the timeline, and steps from an entry into the registry as it was', async ({ page, api, open }) => {
  const { id } = await api.createAgent({ body: { name: 'scout', title: 'Junior scout' } });
  await api.createAgent({ body: { name: 'ranger', title: 'Ranger' } });
  await api.patchAgent({ id, body: { title: 'Senior scout' } });
  await open('audit');
  await chooseAgent(page, 'Agent', 'scout');
  const entries = page.getByRole('main').getByRole('listitem');
  await expect(entries).toHaveText([/ProfileEdited/, /AgentCreated/]);
  await button(entries.first(), 'Details').click();
  await expect(page.getByRole('deletion')).toHaveText('Junior scout');

  await button(entries.last(), 'Details').click();
  await link(entries.last(), 'The registry at this moment').click();
  await expect(page.getByRole('table').locator('tbody tr')).toHaveText([/Junior scout/]);
  await link(page, 'scout').click();
  await expect(field(page, 'Title')).toHaveValue('Junior scout');
  await expect(field(page, 'Title')).not.toBeEditable();

  await goTo(page, 'Agents');
  await page.getByRole('slider').press('Home');
  await expect(page.getByText('There were no agents then')).toBeVisible();
  await page.getByRole('slider').press('End');
  await expect(row(page, 'Senior scout')).toBeVisible();
  await page.getByLabel('Moment').fill('2020-01-01T12:00');
  await expect(page).toHaveURL(/asOf=2020-01-01T10%3A00/);
  await button(page, 'Back to now').click();
  await expect(button(page, 'New agent')).toBeVisible();
});

test('seals, verifies and exports, and the files verify offline', async ({ page, api, open, muster }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await open('seals');
  await button(page, 'Seal now').click();
  const { path: seal } = await download(page, button(page, 'Download the seal'));
  const { path: keys } = await download(page, button(page, 'Public keys'));
  await button(page, 'Verify now').click();
  await expect(page.getByText('The history is intact')).toBeVisible();

  const altered = scratch('altered.json');
  writeFileSync(altered, JSON.stringify({ ...JSON.parse(readFileSync(seal, 'utf8')), events: 1 }));
  await page.locator('input[type=file]').setInputFiles(altered);
  await expect(page.getByRole('alert')).toContainText('bad_signature');

  await goTo(page, 'Audit');
  await button(page, 'Export').click();
  const { path: history } = await download(page, page.getByRole('menuitem', { name: 'Whole history as NDJSON' }));
  expect(readFileSync(history, 'utf8')).toContain('AgentCreated');
  await expect(muster.cli('audit', 'verify', history, '--seal', seal, '--key', keys)).resolves.toMatchObject({
    stderr: '',
  });
});

test('downloads proofs and an evidence pack, which verify offline', async ({ page, api, open, muster }) => {
  const verify = async (path) => (await muster.cli('audit', 'verify', path)).stdout;
  await api.issueSeal();
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await api.reportRun({ id: '@scout', runId: 'r1', body: { status: 'completed', version: 1, costCents: 3 } });
  await open('audit?type=AgentCreated');
  await button(page, 'Details').click();
  expect(await verify((await download(page, button(page, 'Download its proof'))).path)).toMatch(/^OK/);

  await goTo(page, 'Seals');
  expect(await verify((await download(page, page.getByRole('button', { name: /extends this one/ }))).path)).toMatch(
    /^OK/,
  );
  await button(page, 'Evidence pack').click();
  await chooseAgent(page.getByRole('dialog'), 'Agent', 'scout');
  const { path } = await download(page, button(page, 'Download'));
  execFileSync('unzip', ['-q', path, '-d', scratch('pack')]);
  expect(readFileSync(scratch('pack', 'report.html'), 'utf8')).toContain('r1');
  expect(await verify(scratch('pack'))).toMatch(/^OK/);
});

test('redacts a text after a dry run, and the seal from before still verifies', async ({ page, api, open }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout', persona: 'Ask Wilhelmina Example.' } });
  await api.issueSeal();
  await open('redactions');
  await button(page, 'Redact a text').click();
  await field(page, 'Text').fill('wilhelmina');
  await field(page, 'Reason').fill('She asked');
  await button(page, 'Find it').click();
  await expect(field(page, 'Text')).toHaveAccessibleDescription(/must match exactly/);
  await field(page, 'Text').fill('Wilhelmina Example\n');
  await confirm(page, 'Find it');
  await expect(page.getByRole('dialog')).toContainText(/Wilhelmina Example.*data.definition.persona in scout/);
  expect(await api.all('listRedactions')).toEqual([]);
  await confirm(page, 'Redact');
  await expect(row(page, 'She asked')).toContainText('2 events');
  expect((await api.getAgent({ id: '@scout' })).persona).toBe('Ask [redacted].');
  await goTo(page, 'Seals');
  await button(page, 'Verify now').click();
  await expect(page.getByText('admin redacted 2 events: She asked')).toBeVisible();
});
