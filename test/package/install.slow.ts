// `npm run test:install`. These need the registry, and take minutes where SQLite has to be compiled.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../support/process';
import { CLIENT_PACKAGE, expectToWork, newProject, pack, run } from './user-project';

it.concurrent.each([
  ['the tarball of npm pack', async () => (await pack()).tarball],
  ['a git URL, at the last commit', async () => `git+${pathToFileURL(ROOT)}`],
])('works when installed from %s', async (_, source) => {
  const project = newProject();
  await run(project, 'npm', ['install', '--no-audit', '--no-fund', await source()]);
  await expectToWork(project, join(project, 'node_modules/.bin/muster'));
});

it.concurrent('installs the client alone, with none of the server', async () => {
  const project = newProject('muster-client');
  await run(project, 'npm', ['install', '--no-audit', '--no-fund', (await pack(CLIENT_PACKAGE)).tarball]);

  const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  expect(installed).toEqual(['eventsource-parser', 'is-network-error', 'lru-cache', 'muster-client', 'p-retry']);
  await expectToWork(project, join(ROOT, 'dist/apps/cli/src/main.js'));
});
