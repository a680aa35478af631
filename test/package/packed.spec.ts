import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/process';
import { CLIENT_PACKAGE, expectToWork, newProject, pack, run } from './user-project';

const jsonOf = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const project = newProject();
const installed = join(project, 'node_modules/muster');

/** Without it, Node would follow each link into the checkout, and find the development packages there. */
const WITHIN_PROJECT = { NODE_OPTIONS: '--preserve-symlinks' };

let files;

/** Does what npm's install does, with links to the checkout's copies of the production dependencies. */
beforeAll(async () => {
  const packed = await pack('--ignore-scripts');
  files = packed.files;
  mkdirSync(installed, { recursive: true });
  await run(installed, 'tar', ['-xzf', packed.tarball, '--strip-components=1']);
  for (const [path, { dev, devOptional }] of Object.entries(jsonOf(ROOT, 'package-lock.json').packages)) {
    if (dev || devOptional || path.lastIndexOf('node_modules/') !== 0 || !existsSync(join(ROOT, path))) continue;
    mkdirSync(dirname(join(project, path)), { recursive: true });
    symlinkSync(join(ROOT, path), join(project, path));
  }
});

it('serves, and a strict TypeScript program compiles against it and runs, as ESM and as CommonJS', async () => {
  const command = join(installed, jsonOf(installed, 'package.json').bin.muster);
  chmodSync(command, 0o755);
  await expectToWork(project, command, WITHIN_PROJECT);
});

it('ships all of the build but its tools, maps and stamps, and no source or test', () => {
  const built = readdirSync(join(ROOT, 'dist'), { recursive: true })
    .filter((path) => !/^(\.|tools\/)|\.map$/.test(path) && statSync(join(ROOT, 'dist', path)).isFile())
    .map((path) => `dist/${path}`);
  const beside = /^(docs\/|examples\/|README\.md$|package\.json$)/;
  expect(files.filter((path) => !beside.test(path)).sort()).toEqual(built.sort());
});

it('declares every package that it loads, however late', () => {
  const { name, dependencies } = jsonOf(installed, 'package.json');
  const loaded = files
    .filter((path) => /^dist\/(apps\/(api|cli)|libs)\/.*\.js$/.test(path))
    .flatMap((path) => [
      ...readFileSync(join(installed, path), 'utf8').matchAll(/\b(?:require|import)\(["']((?:@[\w-]+\/)?\w[^"'/]*)/g),
    ])
    .map(([, loadedName]) => loadedName);
  expect(loaded).toContain('p-retry');
  expect(loaded.filter((each) => !isBuiltin(each) && each !== name && !(each in dependencies))).toEqual([]);
});

it('packs the client by itself, at the same version, and declares just what it loads', async () => {
  const folder = join(ROOT, CLIENT_PACKAGE);
  const [client, server] = [jsonOf(folder, 'package.json'), jsonOf(ROOT, 'package.json')];
  const { files: packed } = await pack(CLIENT_PACKAGE);
  const code = packed.filter((path) => path.endsWith('.js')).map((path) => readFileSync(join(folder, path), 'utf8'));
  const loaded = new Set(code.join('\n').match(/(?<=require\(")[^."][^"/]*/g));

  expect(packed).toEqual(expect.arrayContaining(['src/index.js', 'src/index.d.ts']));
  expect([...loaded].sort()).toEqual(Object.keys(client.dependencies));
  expect(server).toMatchObject({ version: client.version, dependencies: client.dependencies });
});
