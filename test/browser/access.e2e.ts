import { button, expect, field, goTo, link, openTab, row, save, settled, signIn, test } from './fixtures';

test('signs in at the provider, comes back to the deep link, and signs out', async ({
  page,
  api,
  muster,
  workspace,
}) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  const address = `${muster.url}/w/${workspace}/agents?q=scout`;
  await page.goto(address);
  await signIn(page, muster.password);
  await expect(row(page, 'scout')).toBeVisible();
  await expect(page).toHaveURL(address);

  await button(page, 'Account: Local admin').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(link(page, 'Sign in')).toBeVisible();
  expect((await page.request.get(`${muster.url}/v1/me`)).status()).toBe(401);

  await signIn(page, muster.password);
  await expect(page).toHaveURL(`${muster.url}/w/default/presence`);
});

test('signs in from another name of the same server', async ({ context, muster, workspace }) => {
  const tab = await context.newPage();
  await tab.goto(`http://localhost:${new URL(muster.url).port}/w/${workspace}/runs`);
  await signIn(tab, muster.password);
  await expect(tab.getByText('No runs yet')).toBeVisible();
  await expect(tab).toHaveURL(`${muster.url}/w/${workspace}/runs`);
});

test('finishes a sign-in in the older of two tabs, and comes back to the console from Back', async ({
  page,
  context,
  muster,
  workspace,
}) => {
  const newer = await context.newPage();
  for (const [tab, path] of [
    [page, 'runs'],
    [newer, 'agents'],
  ]) {
    await tab.goto(`${muster.url}/w/${workspace}/${path}`);
    await link(tab, 'Sign in').click();
    await expect(field(tab, 'Password')).toBeVisible();
  }
  for (const [tab, heading] of [
    [page, 'Runs'],
    [newer, 'Agents'],
  ]) {
    await field(tab, 'Password').fill(muster.password);
    await button(tab, 'Sign in').click();
    await expect(tab.getByRole('heading', { level: 1 })).toHaveText(heading);
  }
  await page.goBack();
  await settled(page);
  await page.goto(`${muster.url}/w/`);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Presence');
});

test('says why a sign-in failed, on the sign-in page', async ({ page, muster }) => {
  await page.goto(`${muster.url}/auth/callback?code=old&state=old`);
  await expect(page.getByRole('alert')).toContainText('took more than ten minutes');
  await signIn(page, muster.password);
  await settled(page);
});

test('a sign-out in another tab hides the page and its dialog', async ({ page, context, api, open }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await open('agents/@scout');
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Clone' }).click();
  const other = await context.newPage();
  await other.goto(page.url());
  await button(other, 'Account: Local admin').click();
  await other.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByText('Your session has ended')).toBeVisible();
  await expect(page.getByText(/scout|Send a token/).filter({ visible: true })).toHaveCount(0);
});

test("a member's open page follows their demotion and their removal", async ({
  page,
  api,
  open,
  become,
  colleague,
  workspace: ws,
}) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await page.clock.install();
  await open('settings/members');
  await colleague('newcomer', 'editor');
  await expect(row(page, 'newcomer')).toBeVisible();
  await goTo(page, 'Presence');
  await expect(button(page, 'Pause scout')).toBeVisible();
  const successor = await become('auditor');
  await expect(button(page, 'Pause scout')).toBeHidden();
  await successor.deleteMember({ ws, subject: 'admin' });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('You are not in this workspace');

  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.clock.runFor(60_000);
  expect(asked).toEqual([]);
});

test('hides the page when the session ends, and keeps its draft', async ({ page, context, api, muster, open }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await open('agents/@scout');
  await field(page, 'Title').fill('Senior scout');
  await context.clearCookies();
  await expect(page.getByText('Your session has ended')).toBeVisible();
  await expect(page.getByText('scout').filter({ visible: true })).toHaveCount(0);

  const prompt = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await prompt).type()).toBe('beforeunload');
  await (await prompt).dismiss();

  const [tab] = await Promise.all([context.waitForEvent('page'), link(page, 'Sign in again in a new tab').click()]);
  await field(tab, 'Password').fill(muster.password);
  await button(tab, 'Sign in').click();
  await settled(tab);
  await tab.close();
  await button(page, 'I have signed in').click();
  await expect(page.getByText('Your session has ended')).toBeHidden();
  await save(page);
  expect((await api.getAgent({ id: '@scout' })).title).toBe('Senior scout');
});

test('an auditor reads everything, and is offered no change', async ({ page, api, open, become }) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await become('auditor');
  await open('presence');
  await expect(page.getByRole('navigation', { name: 'Pages' }).getByRole('link')).toHaveText([
    'Presence',
    'Inbox',
    'Org chart',
    'Runs',
    'Spend',
    'Budgets',
    'Agents',
    'Audit',
    'Seals',
    'Redactions',
    'Settings',
  ]);
  await expect(row(page, 'scout').getByRole('button')).toHaveCount(0);
  await link(page, 'scout').click();
  await expect(field(page, 'Title')).not.toBeEditable();
  await open('settings/members');
  await expect(row(page, 'successor')).toBeVisible();
  await expect(button(page, 'Add member')).toBeHidden();
});

test('an editor changes agents but not their mail, and sees changes without the feed', async ({
  page,
  api,
  open,
  become,
}) => {
  await api.createAgent({ body: { name: 'scout', title: 'Scout' } });
  await become('editor');
  await open('audit');
  await expect(page.getByText('Your roles do not open this page')).toBeVisible();
  await goTo(page, 'Presence');
  await expect(row(page, 'scout')).toContainText('Never run');
  await api.pauseAgent({ id: '@scout' });
  await expect(row(page, 'scout')).toContainText('Paused');
  await link(page, 'scout').click();
  await expect(field(page, 'Title')).toBeEditable();
  await openTab(page, 'Mail');
  await expect(field(page, 'Address')).not.toBeEditable();
  await expect(link(page, 'Tokens')).toBeHidden();
});

test('says what is missing, and recovers from a read that failed', async ({ page, open }) => {
  await open('nowhere');
  await expect(page.getByText('There is no such page')).toBeVisible();
  await open('agents/@nobody');
  await expect(page.getByText('There is no such agent')).toBeVisible();

  await page.route('**/v1/admin/audit/seals*', (route) => route.abort());
  await goTo(page, 'Seals');
  await expect(page.getByRole('alert')).toContainText('No answer came');
  await page.unrouteAll();
  await button(page, 'Try again').click();
  await expect(page.getByText('No seals yet')).toBeVisible();
});
