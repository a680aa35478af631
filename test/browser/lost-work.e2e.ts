import { button, confirm, expect, field, openTab, region, row, save, test } from './fixtures';

const id = '@scout';
const sections = (texts) => Object.entries(texts).map(([name, content]) => ({ name, content }));
const own = (bodies) => ({
  skills: Object.keys(bodies),
  ownSkills: Object.entries(bodies).map(([slug, body]) => ({ slug, name: slug, description: 'Own.', body })),
});
const SCOUT = {
  name: 'scout',
  title: 'Scout',
  identity: { tone: 'dry' },
  sections: sections({ One: '1', Two: '2', Three: '3' }),
  ...own({ lint: 'Old.', test: 'Old.' }),
};

const group = (page, name) => page.getByRole('group', { name, exact: true });
const editSkill = (page) => field(group(page, 'lint'), 'Body').fill('Mine.');
const rename = (page) => field(group(page, 'Section 1'), 'Heading').fill('First');

const MERGES = {
  'an own skill that they removed': {
    tab: 'skills',
    mine: editSkill,
    theirs: own({ test: 'Old.' }),
    conflict: 'Own skills: lint',
    merged: own({ lint: 'Mine.', test: 'Old.' }),
  },
  'an own skill that I dropped and they edited, keeping theirs': {
    tab: 'skills',
    mine: async (page) => {
      await button(group(page, 'lint'), 'Drop its own').click();
      await field(group(page, 'test'), 'Body').fill('Mine.');
    },
    theirs: own({ lint: 'Theirs.', test: 'Old.' }),
    conflict: 'Own skills: lint',
    keepsTheirs: true,
    merged: own({ lint: 'Theirs.', test: 'Mine.' }),
  },
  'two different own skills': {
    tab: 'skills',
    mine: editSkill,
    theirs: own({ lint: 'Old.', test: 'Theirs.' }),
    merged: own({ lint: 'Mine.', test: 'Theirs.' }),
  },
  'two orders of the sections': {
    tab: 'instructions',
    mine: (page) => button(page, 'Move Two up').click(),
    theirs: { sections: sections({ One: '1', Three: '3', Two: '2' }) },
    conflict: 'sections (order)',
    merged: { sections: sections({ Two: '2', One: '1', Three: '3' }) },
  },
  'a renamed section that they edited': {
    tab: 'instructions',
    mine: rename,
    theirs: { sections: sections({ One: 'Theirs.', Two: '2', Three: 'Theirs.' }) },
    merged: { sections: sections({ First: 'Theirs.', Two: '2', Three: 'Theirs.' }) },
  },
};

for (const [name, { tab, mine, theirs, conflict, keepsTheirs, merged }] of Object.entries(MERGES)) {
  test(`merges ${name}`, async ({ page, api, open }) => {
    await api.createAgent({ body: SCOUT });
    await open(`agents/@scout/${tab}`);
    await mine(page);
    await api.patchAgent({ id, body: theirs });
    await expect(region(page, 'Conflict')).toContainText(
      conflict ? `You both changed ${conflict}` : 'both can be kept',
      { ignoreCase: true },
    );
    if (keepsTheirs) await page.getByRole('radio', { name: 'Keep theirs' }).check();
    await button(page, keepsTheirs ? 'Merge as chosen' : 'Keep my changes').click();
    await save(page);
    expect(await api.getAgent({ id })).toMatchObject(merged);
  });
}

test('adding a trait or a label again leaves it alone', async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await api.putLabel({ id, label: 'live', body: { version: 1 } });
  await open('agents/@scout');
  await button(page, 'Add trait').click();
  await page.getByRole('dialog').getByLabel('Trait').fill('tone ');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('tone is a trait already');
  await confirm(page, 'Cancel');
  await expect(field(page, 'tone')).toHaveValue('dry');

  await openTab(page, 'Releases');
  await button(page, 'New label').click();
  await field(page, 'Label').fill('live');
  await button(page, 'Set label').click();
  await expect(page.getByRole('alert')).toContainText('exists already');
});

test('stores every guardrail change, however quickly they follow each other', async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await open('agents/@scout/guardrails');
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/guardrails/agent/**', (route) => released.then(() => route.continue()));
  await page.getByLabel('Push to git').selectOption('allow');
  await page.getByLabel('Reach the network').selectOption('deny');
  await page.getByLabel('Push to git').selectOption('deny');
  release();
  const rules = async () =>
    (await api.all('listGuardrails')).map(({ actionClass, decision }) => `${actionClass} ${decision}`).sort();
  await expect.poll(rules).toEqual(['gitPush deny', 'networkEgress deny']);
});

test('a success does not hide an earlier failure', async ({ page, api, open }) => {
  await api.createAgent({ body: SCOUT });
  await api.putWorkspaceGuardrail({ actionClass: 'gitPush', body: { decision: 'deny', locked: true } });
  await open('agents/@scout/guardrails');
  await page.getByLabel('Push to git').selectOption('allow');
  await page.getByLabel('Reach the network').selectOption('deny');
  await expect(page.getByText('Changed the rule for “Reach the network”')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('lock');
  await expect(page.getByLabel('Push to git')).toHaveValue('');
});

test('a double click does one thing', async ({ page, api, open, asAgent }) => {
  await api.createAgent({ body: { ...SCOUT, selfEdit: { enabled: true } } });
  const scout = await asAgent(id);
  for (const name of ['Four', 'Five'])
    await scout.proposeSelfEdit({ id, body: { reason: 'More.', sections: { [name]: 'Text.' } } });
  // As a slow hand makes it, with the second click after the answer to the first.
  async function doubleClick(control, isDone) {
    await control.click();
    await expect(isDone).toBeVisible();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }

  await open('inbox');
  await doubleClick(button(page, 'Approve').first(), page.getByText('Approved the edit of scout'));
  await expect(page.getByRole('article').first()).toContainText('Decided by');
  await open('seals');
  await doubleClick(button(page, 'Seal now'), page.getByText('History sealed'));
  await button(page, 'Verify now').click();
  await expect(page.getByText('The history is intact')).toBeVisible();
  await open('settings/budget-policies');
  await button(page, 'Add policy').click();
  await expect(button(page, 'Add')).toBeVisible();
  await page.locator('form').evaluate((form) => [1, 2].forEach(() => form.requestSubmit()));
  await expect(row(page, 'Unnamed policy')).toBeVisible();

  const lists = [api.all('listSelfEdits', { status: 'approved' }), api.all('listSeals'), api.all('listBudgetPolicies')];
  expect((await Promise.all(lists)).map(({ length }) => length)).toEqual([1, 1, 1]);
});

test('no row moves while the pointer is on a button in the list', async ({ page, api, open, workspace: ws }) => {
  for (const name of ['archivist', 'scout']) await api.createAgent({ body: { name, title: name } });
  await open('presence');
  const names = page.getByRole('table', { name: 'Presence' }).getByRole('link');
  await expect(names).toHaveText(['archivist', 'scout']);
  await button(page, 'Pause archivist').hover();
  await expect(page.getByRole('status', { name: 'Updates' })).toHaveText('Lists held');
  // Two refreshes later, the list would have had its turn.
  for (const name of ['Once', 'Twice']) {
    await api.patchWorkspace({ ws, body: { name } });
    await expect(button(page, `Workspace: ${name}`)).toBeVisible();
    await api.reportRun({ id, runId: name, body: { status: 'running' } });
  }
  await expect(button(page, 'Running 1')).toBeVisible();
  await expect(names).toHaveText(['archivist', 'scout']);
  await page.mouse.move(700, 80);
  await expect(names).toHaveText(['scout', 'archivist']);
});

test('an editor clones an agent, with or without what only an admin may set', async ({ page, api, open, become }) => {
  const interaction = { user_ids: ['7'], elevated_telegram_user_ids: ['7'] };
  await api.createAgent({ body: SCOUT });
  await api.createAgent({
    body: { name: 'guard', title: 'Guard', runtime_policy: { version: 1, max_iterations: 9, interaction } },
  });
  await become('editor');
  for (const name of ['scout', 'guard']) {
    await open(`agents/@${name}/versions`);
    await button(page, 'Clone').click();
    await confirm(page, 'Clone');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(`${name}-copy`);
  }
  expect((await api.getAgent({ id: '@guard-copy' })).runtime_policy).toMatchObject({ max_iterations: 9 });
});
