// `npm run test:install`. These need the registry, and take minutes where SQLite has to be compiled.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../support/process';
import { expectToWork, newProject, pack, run } from './user-project';

it.concurrent.each([
  ['the tarball of npm pack', async () => (await pack()).tarball],
  ['a git URL, at the last commit', async () => `git+${pathToFileURL(ROOT)}`],
])('works when installed from %s', async (_, source) => {
  const project = newProject();
  await run(project, 'npm', ['install', '--no-audit', '--no-fund', await source()]);
  await expectToWork(project, join(project, 'node_modules/.bin/muster'));
});
