import {
  button,
  confirm,
  expect,
  expectAccessible,
  field,
  goTo,
  link,
  openTab,
  PHONE,
  region,
  row,
  save,
  test,
} from './fixtures';
import { controlledAgent } from './scenes';

// The main work of each role, from the sign-in on. This file runs in Firefox too.

const id = '@shipper';
const request = (page, what) => page.getByRole('article', { name: what });

/** With real keys, since a page in Firefox does not hear of `fill`. */
async function type(page, name, text) {
  await field(page, name).press('ControlOrMeta+a');
  await field(page, name).pressSequentially(text);
}

const FLOWS = {
  async admin(page, api) {
    await button(page, 'Emergency stop').click();
    await type(page, 'Reason', 'A drill');
    await confirm(page, 'Stop all agents');
    await goTo(page, 'Budgets');
    await expect(page.getByRole('alert')).toContainText('A drill');
    await expectAccessible(page);
    await button(page, 'Lift the stop').click();
    await confirm(page, 'Lift');
    await expect(page.getByRole('alert')).toBeHidden();

    await goTo(page, 'Inbox');
    await button(request(page, 'the change to production'), 'Approve').click();
    await expect(request(page, 'the change to production')).toContainText('Decided by');
    await link(request(page, 'the change to production'), 'shipper').click();
    await openTab(page, 'Releases');
    await expect(region(page, 'production')).toContainText('Version 3, to 100% of runs');
    await button(page, 'Roll back').click();
    await confirm(page, 'Roll back');
    expect(await api.all('listLabels', { id })).toMatchObject([{ version: 2, canary: null }]);
  },

  async editor(page, api) {
    await link(page, 'shipper asks: Push the fix.').click();
    await expect(request(page, 'the action of shipper')).toBeFocused();
    await expectAccessible(page);
    await button(request(page, 'the action of shipper'), 'Approve').click();
    await expect(request(page, 'the action of shipper')).toContainText('Decided by');
    await button(request(page, 'the edit of shipper'), 'Reject').click();
    await confirm(page, 'Reject');
    expect(await api.all('listApprovals')).toMatchObject([{ status: 'approved' }]);

    await link(request(page, 'the edit of shipper'), 'shipper').click();
    await type(page, 'Title', 'Lead shipper');
    await api.patchAgent({ id, body: { persona: 'Theirs.' } });
    await button(page, 'Save').click();
    await expect(region(page, 'Conflict')).toContainText('both can be kept');
    await expectAccessible(page);
    await button(page, 'Keep my changes').click();
    await save(page);
    expect(await api.getAgent({ id })).toMatchObject({ title: 'Lead shipper', persona: 'Theirs.' });
  },

  async auditor(page) {
    await goTo(page, 'Inbox');
    await expect(page.getByRole('article')).toHaveCount(3);
    await expect(button(page, 'Approve')).toHaveCount(0);
    await goTo(page, 'Audit');
    await button(page, 'Details').first().click();
    await expectAccessible(page);
    // Playwright does not pass on Firefox's downloads of blobs. The reviewer's tests check the file.
    await button(page, 'Download its proof').click();
    await expect(page.getByText(/^Downloaded proof-/)).toBeVisible();
    await goTo(page, 'Seals');
    await button(page, 'Verify now').click();
    await expect(page.getByText('The history is intact')).toBeVisible();
  },

  async runner(page, api) {
    await expect(row(page, 'shipper').getByRole('button')).toHaveCount(0);
    await link(page, 'A run of shipper is looping').click();
    await expect(region(page, 'Prompt')).toContainText('Ship ticket 7.');
    await button(page, 'Cancel the run').click();
    await type(page, 'Reason', 'It loops');
    await confirm(page, 'Cancel it');
    await expect(page.getByText('Local admin cancelled this run')).toBeVisible();
    expect(await api.getRun({ id, runId: 'r1' })).toMatchObject({ cancelled: { reason: 'It loops' } });
  },

  async subscriber(page, api) {
    await expect(region(page, 'Workspace')).toContainText('subscriber');
    await api.startEmergencyStop({ body: { reason: 'A drill' } });
    await expect(page.getByRole('alert')).toContainText('A drill');
    await expect(button(page, 'Lift the stop')).toBeHidden();
  },
};

for (const [screen, options] of Object.entries({ laptop: {}, phone: { viewport: PHONE } })) {
  test.describe(`on a ${screen}`, () => {
    test.use(options);
    for (const [role, flow] of Object.entries(FLOWS)) {
      test(`the ${role} does their main work`, async ({ page, open, become, workspace }) => {
        const api = await become(role);
        await controlledAgent(api, workspace);
        await open('');
        await flow(page, api);
        await expect(page.getByRole('dialog')).toBeHidden();
        await expectAccessible(page);
      });
    }
  });
}
