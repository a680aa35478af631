import { connect } from 'muster';
import { button, expect, expectAccessible, link, PHONE, settled, test } from './fixtures';
import { controlledAgent } from './scenes';

const AGENT_TABS = [
  'identity',
  'instructions',
  'skills',
  'model',
  'budget',
  'policy',
  'guardrails',
  'mail',
  'tokens',
  'versions',
  'releases',
  'runs',
];
const SETTINGS = [
  'workspace',
  'members',
  'budget-policies',
  'skills',
  'models',
  'runtime-profiles',
  'git-remotes',
  'private-agents',
  'webhooks',
];
const PAGES = [
  ...['presence', 'org-chart', 'runs', 'spend', 'budgets', 'agents', 'inbox', 'import', 'audit', 'seals', 'redactions'],
  ...['budget', 'releases', 'runs/r1'].map((tab) => `agents/@shipper/${tab}`),
  ...AGENT_TABS.map((tab) => `agents/@sample-coder/${tab}`),
  ...SETTINGS.map((tab) => `settings/${tab}`),
];

/** The controls that are too small for a finger. */
function smallControls(page) {
  return page.locator('button, select, summary, nav a').evaluateAll((controls) =>
    controls
      .filter((control) => control.checkVisibility() && !control.matches('.mantine-Pill-remove'))
      .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
      .map((control) => control.ariaLabel ?? control.textContent),
  );
}

const SCREENS = {
  'a laptop in the light': { colorScheme: 'light' },
  'a phone in the dark': { colorScheme: 'dark', viewport: PHONE },
};

for (const [screen, options] of Object.entries(SCREENS)) {
  test.describe(screen, () => {
    test.use(options);
    test('each page fits, and has no serious violation of accessibility', async ({
      page,
      api,
      open,
      sampleTeam,
      colleague,
      workspace,
    }) => {
      test.slow();
      await sampleTeam();
      const { policy } = await controlledAgent(await colleague('maintainer'), workspace);
      await api.createAgent({ body: { name: 'diary', title: 'Diary', visibility: 'private' } });
      await api.createGitRemote({ body: { id: 'app', url: 'https://git.example.test/app.git' } });
      const [run] = await api.all('listRuns', { status: 'completed' });
      const webhook = await api.createWebhook({
        body: { url: 'https://hooks.example.test/', enabled: false },
      });
      for (const path of [
        ...PAGES,
        `presence?asOf=${new Date().toISOString()}`,
        `budgets?policy=${policy.id}`,
        `agents/${run.agentId}/runs/${run.id}`,
        `settings/webhooks/${webhook.id}`,
      ]) {
        await open(path);
        await expect(page.getByRole('heading', { level: 1 }), path).toBeVisible();
        await expect(page.getByRole('alert'), path).toHaveCount(0);
        for (const tab of await page.getByRole('main').locator('[aria-current=page]').all())
          await expect(tab, path).toBeInViewport();
        await expectAccessible(page, path);
        if (options.viewport) expect.soft(await smallControls(page), path).toEqual([]);
      }
      await open('agents');
      await button(page, 'New agent').click();
      await expect(page.getByRole('dialog')).toHaveCSS('opacity', '1');
      await expectAccessible(page);
    });

    test('neither step of signing in has a serious violation', async ({ page, muster }) => {
      await page.goto(muster.url);
      await expect(link(page, 'Sign in')).toBeVisible();
      await expectAccessible(page);
      await link(page, 'Sign in').click();
      await page.getByLabel('Password').fill('a slip');
      await page.keyboard.press('Enter');
      await expect(page.getByRole('alert')).toHaveText('That is not the password.');
      await expectAccessible(page);
    });
  });
}

test('markup in stored text shows as text', async ({ page, api, muster, workspace, open }) => {
  const text = '<i id=x>i</i><script>x()</script>';
  const { id } = await api.createAgent(
    {
      body: {
        name: 'scout',
        title: text,
        description: text,
        persona: text,
        identity: { tone: text },
        sections: [{ name: text, content: text }],
        metadata: { [text]: text },
        selfEdit: { enabled: true },
      },
    },
    { message: text },
  );
  const { token } = await api.issueToken({ id, body: { name: text } });
  await connect({ url: muster.url, token }).proposeSelfEdit({
    id,
    body: { reason: text, persona: `${text}!` },
  });
  await api.reportRun({
    id,
    runId: 'r1',
    body: { status: 'error', error: text, modelId: text, costCents: 1, version: 1 },
  });
  await api.putSkill({ slug: 'markup', body: { name: text, description: text, body: text } });
  await api.putMember({ ws: workspace, subject: text, body: { kind: 'human', roles: ['editor'] } });
  await api.createRuntimeProfile({ body: { name: text, command: text, protocolFamily: 'cli' } });
  await api.createBudgetPolicy({ body: { name: text, monthlyBudgetCents: 100 } });
  await api.createModel({ body: { adapterId: text, modelId: text } });
  // Each settings page names the workspace, which must not stand in for the page's own text.
  await api.patchWorkspace({ ws: workspace, body: { name: '<i id=x>Acme</i>' } });

  const ofAgent = ['identity', 'instructions', 'tokens', 'versions', 'runs/r1'].map((tab) => `agents/${id}/${tab}`);
  const settings = ['members', 'budget-policies', 'skills', 'models', 'runtime-profiles'].map(
    (tab) => `settings/${tab}`,
  );
  for (const path of [
    'presence',
    'org-chart',
    'runs',
    'spend',
    'agents',
    'inbox',
    'budgets',
    ...ofAgent,
    ...settings,
    'audit',
  ]) {
    await open(path);
    if (path === 'audit') for (const details of await button(page, 'Details').all()) await details.click();
    await expect(page.getByRole('main'), path).toContainText(text);
    await expect(page.locator('#x, body script'), path).toHaveCount(0);
  }
});

test('the browser enforces the Content-Security-Policy', async ({ context, open, page }) => {
  await open('presence');
  // In a tab of its own, since the breach is meant.
  const tab = await context.newPage();
  await tab.goto(page.url());
  await settled(tab);
  const outcome = await tab.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => resolve(effectiveDirective));
        window.ran = resolve;
        document.body.append(Object.assign(document.createElement('script'), { text: 'ran("it ran")' }));
      }),
  );
  expect(outcome).toBe('script-src-elem');
});
