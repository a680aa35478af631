import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { button, chooseAgent, confirm, download, expect, link, row, settled, test } from './fixtures';
import { controlledAgent } from './scenes';

const id = '@scout';
const SCOUT = { name: 'scout', title: 'Scout' };

test('a revert that someone has overtaken says so in plain words', async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await api.patchAgent({ id, body: { title: 'Second' } });
  await open('agents/@scout/versions?version=1');
  await button(page, 'Revert to this').click();
  await page.route(
    '**/revert',
    (route) => api.patchAgent({ id, body: { title: 'Third' } }).then(() => route.continue()),
    { times: 1 },
  );
  await button(page, 'Revert').click();
  await expect(page.getByRole('alert')).toContainText('Nothing was changed. Someone has changed the agent meanwhile');
  await expect(page.getByRole('dialog').getByRole('deletion')).toHaveText('Third');
  await confirm(page, 'Revert');
});

test("an admin pauses someone's private agent, and deletes its manager", async ({ page, api, open, colleague }) => {
  const scout = await api.createAgent({ body: SCOUT });
  const owner = await colleague('owner', 'editor');
  const diary = await owner.createAgent({
    body: { name: 'diary', title: 'Diary', visibility: 'private', reportsTo: scout.id },
  });
  await open(`agents/${diary.id}`);
  await link(page, 'See the private agents').click();
  await button(page, 'Pause diary').click();
  await expect(row(page, 'diary')).toContainText('Paused');

  await open('agents/@scout');
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await confirm(page, 'Delete');
  expect(await owner.getAgent({ id: diary.id })).toMatchObject({ reportsTo: null, pausedBy: ['hand'] });
});

test("every tab of a deleted agent opens, and the audit log's filters offer it", async ({ page, api, open }) => {
  const agent = await api.createAgent({ body: SCOUT });
  await api.deleteAgent({ id });
  await open(`agents/${agent.id}/guardrails`);
  const failures = [];
  page.on('response', (response) => response.status() >= 400 && failures.push(response.url()));
  const tabs = page.getByRole('navigation', { name: 'Parts of the agent' }).getByRole('link');
  await expect(tabs.first()).toHaveAttribute('aria-current', 'page');
  for (const tab of await tabs.all()) {
    await tab.click();
    await expect(tab).toHaveAttribute('aria-current', 'page');
    await settled(page);
  }
  await link(page, 'Audit trail').click();
  const entries = page.getByRole('main').getByRole('listitem');
  await expect(entries).toHaveText([/AgentDeleted/, /AgentCreated/]);
  expect(failures).toEqual([]);

  await button(page, 'Clear filters').click();
  await chooseAgent(page, 'Agent', 'scout (deleted)');
  await page.getByLabel('Event types').first().fill('GitRemote');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['GitRemoteDeleted', 'GitRemoteSaved']);
  await expect(entries).toHaveCount(2);
});

test('offers no decision to a service, nor to whoever asked', async ({ page, api, open, become, workspace }) => {
  await controlledAgent(api, workspace);
  await open('inbox');
  await expect(page.getByText('You asked for this')).toHaveCount(3);
  await become('admin', 'service');
  await expect(page.getByText('It waits for a person')).toHaveCount(3);
  await expect(button(page, 'Approve')).toHaveCount(0);
});

test('replays a webhook from a delivery that the page shows', async ({ page, api, open }) => {
  const taken = [];
  const receiver = createServer((request, response) => response.end(void taken.push(request.headers['webhook-id'])));
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  try {
    const webhook = await api.createWebhook({ body: { url: `http://127.0.0.1:${receiver.address().port}/` } });
    await api.createAgent({ body: SCOUT });
    await api.pauseAgent({ id });
    await open(`settings/webhooks/${webhook.id}`);
    await expect(row(page, 'Delivered')).toHaveCount(2);
    await button(page, 'Replay').click();
    const start = page.getByRole('option', { name: /after the AgentCreated/ });
    await page.getByLabel('What to send').selectOption(await start.getAttribute('value'));
    await confirm(page, 'Replay');
    await expect(row(page, 'Delivered')).toHaveCount(3);
    expect(taken.slice(1)).toEqual([taken[1], taken[1]]);
    await api.deleteWebhook({ webhookId: webhook.id });
  } finally {
    receiver.close().closeAllConnections();
  }
});

test('the empty page names a command that fills it', async ({ page, open, muster }) => {
  await open('presence');
  const command = await page.getByText(/^npm run/).textContent();
  expect(command).toMatch(/^npm run -s muster -- /);
  await muster.cli(...command.split(' -- ')[1].split(' '));
  await expect(row(page, 'sample-coder')).toBeVisible();
});

test("lists an import's conflicts first, and gives back a skill's files", async ({ page, api, open }) => {
  const file = (path, title) => ({ path, content: `---\ntitle: ${title}\n---\nText.\n` });
  const skill = [
    { path: 'lint/SKILL.md', content: '---\ndescription: Lints.\n---\n' },
    { path: 'lint/run.sh', content: 'echo é\n' },
  ];
  await api.importAgents({ body: { source: 'team', files: [file('ann.md', 'Ann'), file('zed.md', 'Zed'), ...skill] } });
  await api.patchAgent({ id: '@zed', body: { title: 'Here' } });
  await open('import');
  await page.getByLabel('Source').fill('team');
  await page.locator('input[type=file]:not([webkitdirectory])').setInputFiles(
    [file('ann.md', 'Anne'), file('zed.md', 'There')].map(({ path, content }) => ({
      name: path,
      mimeType: 'text/markdown',
      buffer: Buffer.from(content),
    })),
  );
  await expect(page.getByRole('table').locator('tbody tr')).toHaveText([
    /zed.*Conflict.*Here.*There/,
    /ann.*To update/,
  ]);
  await page.getByText('1 change').last().click();
  await expect(row(page, 'ann.md').getByRole('insertion')).toHaveText('Anne');

  await open('settings/skills');
  await button(page, 'Edit lint').click();
  expect(readFileSync((await download(page, button(page, 'Download run.sh'))).path, 'utf8')).toBe('echo é\n');
});
