import { button, expect, goTo, link, region, row, test } from './fixtures';

test('presence changes and reorders with no reload', async ({ page, api, open }) => {
  await api.createAgent({ body: { name: 'archivist', title: 'Archivist' } });
  await api.createAgent({
    body: { name: 'scout', title: 'Scout', monthlyBudgetCents: 1000, maxConcurrentTasks: 3 },
  });
  // With no polling to fall back on, only the feed can bring the news.
  await page.addInitScript(() => (window.setInterval = () => 0));
  await open('presence');
  const names = page.getByRole('table', { name: 'Presence' }).getByRole('link');
  await expect(names).toHaveText(['archivist', 'scout']);
  let loads = 0;
  page.on('load', () => loads++);

  await api.reportRun({ id: '@scout', runId: 'r1', body: { status: 'running', costCents: 250 } });
  await expect(names).toHaveText(['scout', 'archivist']);
  await expect(row(page, 'scout')).toContainText(/Running.*1 of 3.*\$2\.50 of \$10\.00/);

  await api.reportRun({ id: '@scout', runId: 'r1', body: { status: 'error', costCents: 1000 } });
  await expect(row(page, 'scout')).toContainText(/Failed.*Budget stop/);
  await expect(row(page, 'scout').getByRole('img', { name: 'At the cap' })).toBeVisible();
  expect(loads).toBe(0);
});

test('pauses and resumes by keyboard, and filters by state', async ({ page, api, open, sampleTeam }) => {
  await sampleTeam();
  await open('presence');
  await button(page, 'Pause sample-coder').press('Enter');
  await expect(button(page, 'Resume sample-coder')).toBeFocused();
  expect((await api.getAgent({ id: '@sample-coder' })).pausedBy).toEqual(['hand']);
  await page.keyboard.press('Enter');
  await expect(button(page, 'Pause sample-coder')).toBeFocused();
  expect((await api.getAgent({ id: '@sample-coder' })).lifecycleStatus).toBe('active');

  await button(page, 'Failed 1').click();
  await expect(page).toHaveURL(/state=failed/);
  await page.reload();
  await expect(page.getByRole('table').getByRole('link')).toHaveText(['sample-tester']);
});

test("a phone's menu works by keyboard", async ({ page, open }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await open('presence');
  await button(page, 'Menu').press('Enter');
  const menu = page.getByRole('dialog', { name: 'Pages' });
  await expect(button(menu, 'Close')).toBeFocused();
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Org chart');
  await expect(menu).toBeHidden();
});

test('folds and searches an org chart of 200 agents', async ({ page, api, open }) => {
  const file = (name, manager) => ({
    path: `${name}.md`,
    content: `---\nname: ${name}\n${manager ? `reportsTo: ${manager}\n` : ''}---\n`,
  });
  const leads = Array.from({ length: 9 }, (_, at) => file(`lead-${at}`, 'chief'));
  const workers = Array.from({ length: 190 }, (_, at) => file(`worker-${at}`, `lead-${at % 9}`));
  await api.importAgents({ body: { files: [file('chief'), ...leads, ...workers] } });
  await open('org-chart');
  await api.patchAgent({ id: '@lead-3', body: { title: 'VP of Engineering' } });
  const shown = page.getByRole('list', { name: 'Org chart' }).getByRole('link');
  await expect(shown).toHaveCount(10);
  await button(page, 'Reports of lead-0').click();
  await expect(shown).toHaveCount(32);
  await link(page, 'lead-0').click();
  await expect(region(page, 'Reports').getByRole('link')).toHaveCount(22);
  await page.goBack();
  await expect(shown).toHaveCount(32);
  await page.getByRole('searchbox').fill('vp engineering');
  await expect(shown).toHaveText(['chief', 'lead-3', ...Array(21).fill(/^worker-/)]);
  await page.getByRole('searchbox').clear();
  await expect(shown).toHaveCount(32);
  await button(page, 'Expand all').click();
  await expect(shown).toHaveCount(200);
  await page.getByRole('searchbox').fill('worker-188');
  await expect(shown).toHaveText(['chief', 'lead-8', 'worker-188']);
});

test('finds a failed run, and sees where the money went', async ({ page, api, open }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout', persona: 'Curious.' } });
  await api.reportRun({
    id: '@scout',
    runId: 'good',
    body: { status: 'completed', costCents: 120, modelId: 'small' },
  });
  await api.reportRun({
    id: '@scout',
    runId: 'bad',
    body: { status: 'error', costCents: 30, version: 1, error: 'Out of disk.' },
  });
  await open('runs');
  await page.getByLabel('State').selectOption('failed');
  await expect(link(page, 'good')).toBeHidden();
  await link(page, 'bad').click();
  await expect(page.getByRole('alert')).toContainText('Out of disk.');
  await expect(page.getByRole('region', { name: 'Prompt' })).toContainText('Curious.');

  await goTo(page, 'Spend');
  await expect(page.getByRole('list', { name: 'Spend by day' }).getByRole('listitem')).toHaveCount(30);
  await expect(row(page, 'scout')).toContainText('$1.50');
  await expect(row(page, 'small')).toContainText('$1.20');
});
