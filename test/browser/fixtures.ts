import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { decodeJwt, importJWK, SignJWT } from 'jose';
import { connect } from 'muster';

const ROOT = resolve(__dirname, '../..');

/** The built server as `npm start` runs it: its own log, MongoDB and OIDC provider. */
async function runMuster(use) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-browser-'));
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, MUSTER_DATA_DIR: folder };
  const server = spawn(process.execPath, ['dist/apps/api/src/main.js'], {
    cwd: ROOT,
    env: { ...env, PORT: '0', MUSTER_WEBHOOK_ALLOW: '127.0.0.1' },
  });
  const exited = once(server, 'exit');
  try {
    const url = await new Promise((started, failed) => {
      let output = '';
      for (const stream of [server.stdout, server.stderr]) {
        stream.on('data', (chunk) => {
          const [, address] = /Muster is at (http:[^,]+),/.exec((output += chunk)) ?? [];
          if (address) started(address);
        });
      }
      exited.then(() => failed(new Error(`Muster did not start:\n${output}`)));
    });
    const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
    const [token, { adminPassword, signingKey }] = [read('admin-token'), JSON.parse(read('local-provider.json'))];
    await use({
      url,
      token,
      password: adminPassword,
      tokenFor: async (sub) =>
        new SignJWT({ ...decodeJwt(token), sub, name: sub })
          .setProtectedHeader({ alg: 'RS256', typ: 'at+jwt', kid: signingKey.kid })
          .sign(await importJWK(signingKey, 'RS256')),
      cli: (...args) =>
        promisify(execFile)(process.execPath, ['dist/apps/cli/src/main.js', ...args], { cwd: ROOT, env }),
    });
  } finally {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
}

export const test = base.extend({
  // Playwright reads a fixture's needs from this pattern.
  // eslint-disable-next-line no-empty-pattern
  muster: [({}, use) => runMuster(use), { scope: 'worker', timeout: 600_000 }],

  /** Each test has an empty one. */
  async workspace({ muster }, use) {
    const id = `team-${randomBytes(4).toString('hex')}`;
    await connect(muster).createWorkspace({ body: { id, name: 'Acme' } });
    await use(id);
  },

  api: ({ muster, workspace }, use) => use(connect({ ...muster, workspace })),

  /** Another person in the workspace, who calls the API. */
  colleague: ({ api, muster, workspace }, use) =>
    use(async (subject, role = 'admin') => {
      await api.putMember({ ws: workspace, subject, body: { kind: 'human', roles: [role] } });
      return connect({ url: muster.url, token: await muster.tokenFor(subject), workspace });
    }),

  /** The local provider knows one person, who here takes another role. Gives the client of the admin who is left. */
  become: ({ colleague, workspace }, use) =>
    use(async (role, kind = 'human') => {
      const successor = await colleague('successor');
      await successor.putMember({ ws: workspace, subject: 'admin', body: { kind, roles: [role] } });
      return successor;
    }),

  asAgent: ({ api, muster }, use) =>
    use(async (id) => connect({ url: muster.url, token: (await api.issueToken({ id })).token })),

  sampleTeam: ({ muster, workspace }, use) => use(() => muster.cli('demo', '--workspace', workspace)),

  /** Opens a page of the workspace, by way of the real sign-in the first time. */
  async open({ page, muster, workspace }, use) {
    let isSignedIn = false;
    await use(async (path) => {
      await page.goto(`${muster.url}/w/${workspace}/${path}`);
      if (!isSignedIn) await signIn(page, muster.password);
      isSignedIn = true;
      await settled(page);
    });
  },

  /** No test may meet an uncaught error, a breach of the Content-Security-Policy or a request to another host. */
  async page({ page }, use) {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on(
      'request',
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function signIn(page, password) {
  await page.getByRole('link', { name: 'Sign in' }).click();
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

export async function settled(page) {
  await expect(page.getByRole('status', { name: 'Updates' })).toHaveText(/Live|Polling/);
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
}

/** Nothing on the page is a serious violation of accessibility, and it fits the screen's width. */
export async function expectAccessible(page, name = page.url()) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect
    .soft(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      name,
    )
    .toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), name)
    .toBeLessThanOrEqual(0);
}

export const PHONE = { width: 375, height: 740 };

/** Clicks the control, and gives the name and the path of the file that comes. */
export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  const name = file.suggestedFilename();
  await file.saveAs(scratch(name));
  return { name, path: scratch(name) };
}

export async function chooseAgent(within, label, name) {
  await within.getByRole('combobox', { name: label }).fill(name.replace(/ .*/, ''));
  await (within.page?.() ?? within).getByRole('option', { name, exact: true }).click();
}

/** A path in the running test's own folder. */
export const scratch = (...path) => test.info().outputPath(...path);

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const field = (within, name) => within.getByRole('textbox', { name, exact: true });
export const row = (page, text) => page.getByRole('row').filter({ hasText: text });
export const region = (page, name) => page.getByRole('region', { name, exact: true });

export async function goTo(page, name) {
  const isFolded = page.viewportSize().width === PHONE.width;
  if (isFolded) await button(page, 'Menu').click();
  await page
    .getByRole(isFolded ? 'dialog' : 'navigation', { name: 'Pages' })
    .getByRole('link', { name })
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  await expect(page.getByRole('dialog')).toBeHidden();
}

/** Waits until the tab is shown: the router draws it some time after the click. */
export async function openTab(page, name) {
  const tab = page.getByRole('navigation', { name: /Parts of the agent|Settings/ }).getByRole('link', { name });
  await tab.click();
  await expect(tab).toHaveAttribute('aria-current', 'page');
}

/** Submits the open dialog, and waits for it to close. */
export async function confirm(page, action) {
  await button(page.getByRole('dialog'), action).click();
  await expect(button(page.getByRole('dialog'), action)).toBeHidden();
}

export async function save(page) {
  await button(page, 'Save').click();
  await expect(page.getByRole('form', { name: 'Unsaved changes' })).toBeHidden();
}

export { expect };
