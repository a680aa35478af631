import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { EventStoreDBClient } from '@eventstore/db-client';
import { freePort } from '@muster/local-stack';
import { Api } from '../support/api';
import { environment, MusterProcess, Process } from '../support/process';
import { EVENTSTORE_URL, eventually, newKey, scratchFolder, unique } from '../support/services';

// These tests follow one installation through its life, in order.

const folder = join(scratchFolder(), 'data');
const settings = {
  MUSTER_DATA_DIR: folder,
  EVENTSTORE_URL,
  ...(EVENTSTORE_URL && { MUSTER_KEYS: newKey(), EVENTSTORE_STREAM_PREFIX: `${unique('test')}.` }),
};
const fileText = (name) => readFileSync(join(folder, name), 'utf8');
const shell = async (script) =>
  (await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', script], { env: environment(settings) })).stdout;
const mongodPid = () => Number(fileText('mongo/mongod.lock'));

let muster, admin, before;

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function answers() {
  const paths = [
    'agents',
    'presence',
    'audit?excludeType=SealIssued',
    'self-edits',
    'runs',
    'agents/@scout/versions',
    'agents/@scout/budget',
  ];
  return Promise.all(paths.map((path) => admin.read(path)));
}

beforeAll(async () => (settings.PORT = await freePort()));
afterAll(() => muster.kill());

it('starts with npm start, and prints a curl line that works', async () => {
  // In a group of its own, as in a terminal, so that Ctrl-C can be sent to all of it.
  muster = new Process('npm', ['start', '--ignore-scripts'], { env: environment(settings), detached: true });
  const [curl] = await muster.says(/curl .*\n/);
  expect(JSON.parse(await shell(curl))).toEqual({ items: [], nextCursor: null });

  admin = new Api(`http://127.0.0.1:${settings.PORT}`).bearing(fileText('admin-token'));
  expect(await admin.read('/v1/me')).toMatchObject({
    isOperator: true,
    workspaces: [{ kind: 'human', roles: ['admin'] }],
  });
  const modes = ['', 'admin-token', 'local-provider.json'].map((name) => statSync(join(folder, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
});

const WALKED = [
  'AgentCreated',
  'ProfileEdited',
  'SelfEditProposed',
  'SelfEditApproved',
  'SelfEditRejected',
  'RunLogged',
  'BudgetHardStopped',
];

it("runs the README's walk-through as it is typed", async () => {
  const blocks = [...readFileSync('README.md', 'utf8').matchAll(/^```bash\n(.*?)^```/gms)].map(([, block]) => block);
  const output = await shell([`export OPENAI_BASE_URL=http://127.0.0.1:${await freePort()}`, ...blocks].join('\n'));
  expect(output.match(/hardStopped: \w+/g)).toEqual(['hardStopped: false', 'hardStopped: false', 'hardStopped: true']);
  expect(output).toContain('"lines":["-Curious.","+Curious, and brief."]');
  expect(output).toContain("[ 'scout running paused', 'ranger neverRun active' ]");
  expect(output).toContain('scout: The budget stopped the agent');
  expect(output).toContain("true The agent's cap of 100 cents a month has 0 cents unspent");

  expect(await admin.read('agents/@scout')).toMatchObject({
    version: 4,
    persona: 'Curious.',
    sections: [{ name: 'Sources' }],
  });
  expect(await admin.read('agents/@ranger')).toMatchObject({ persona: 'Curious, and brief.' });
  expect(await admin.history()).toEqual(expect.arrayContaining(WALKED));
  before = await answers();
});

if (EVENTSTORE_URL) {
  it("has stored the walk-through's events where the plain client can read them", async () => {
    const { id } = await admin.read('agents/@scout');
    const client = EventStoreDBClient.connectionString(EVENTSTORE_URL);
    const types = [];
    for (const category of ['agent', 'activity']) {
      const stream = `${settings.EVENTSTORE_STREAM_PREFIX}${category}-default:${id}`;
      for await (const { event } of client.readStream(stream)) if (event.isJson) types.push(event.type);
    }
    expect(types).toEqual(expect.arrayContaining(WALKED));
  });
}

it('keeps the local provider to loopback', async () => {
  const request = get({
    port: fileText('local-provider.port'),
    host: '127.0.0.1',
    path: '/jwks',
    headers: { host: 'rebound.example.test' },
  });
  expect((await once(request, 'response'))[0].resume().statusCode).toBe(403);
});

it('refuses a second owner of the data folder, and takes a process that runs beside the first', async () => {
  const second = new MusterProcess({ ...settings, PORT: '0' });
  expect([(await second.exited)[0], second.output]).toEqual([1, expect.stringContaining('Another Muster is using')]);

  const beside = await MusterProcess.start({
    ...settings,
    PORT: '0',
    OIDC_ISSUER: `http://127.0.0.1:${fileText('local-provider.port')}`,
    MONGODB_URL: fileText('mongodb-url'),
  });
  expect(await admin.at(beside.url).read('agents')).toEqual(before[0]);
  await beside.kill();
});

it('leaves no process behind on Ctrl-C', async () => {
  const mongod = mongodPid();
  process.kill(-muster.child.pid, 'SIGINT');
  await eventually(() => expect([isAlive(mongod), isAlive(-muster.child.pid)]).toEqual([false, false]));
});

it('gives the same answers, to the same token, after the Mongo data is deleted', async () => {
  rmSync(join(folder, 'mongo'), { recursive: true });
  muster = await MusterProcess.start(settings);
  expect(await answers()).toEqual(before);
});

it('starts after kill -9, and replaces the mongod that was left behind', async () => {
  const orphan = mongodPid();
  await muster.kill('SIGKILL');
  muster = await MusterProcess.start(settings);
  expect(await answers()).toEqual(before);
  await eventually(() => expect(isAlive(orphan)).toBe(false));
});

it('starts its mongod again if that dies', async () => {
  process.kill(mongodPid(), 'SIGKILL');
  await muster.says(/mongod has died/);
  expect(await eventually(answers)).toEqual(before);
});

it("starts when something else has taken its mongod's port", async () => {
  await muster.kill();
  const squatter = createServer((socket) => socket.destroy()).listen(Number(fileText('mongod.port')), '127.0.0.1');
  muster = await MusterProcess.start(settings).finally(() => squatter.close());
  expect(await answers()).toEqual(before);
});

it('says what is wrong, without a stack trace, when it cannot start', async () => {
  const failed = new MusterProcess({ ...settings, MUSTER_DATA_DIR: scratchFolder() });
  expect((await failed.exited)[0]).toBe(1);
  expect(failed.output).toContain(`PORT ${settings.PORT} is in use`);
  expect(failed.output).not.toContain('    at ');
});
