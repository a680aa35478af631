import { setImmediate as nextTurn } from 'node:timers/promises';
import { sleep } from '@muster/async';
import { Unavailable } from '@muster/domain';
import { logUnavailable } from '@muster/event-store';
import { workspaceStream } from '@muster/identity';
import { newWorkspace, ok, refusal } from '../support/api';
import { ADA } from '../support/given';
import { TestMuster } from '../support/muster';
import { environment, Process } from '../support/process';
import { eventually, times } from '../support/services';
import { EmbeddedStore, STORES } from '../support/stores';

async function expectAlert(admin) {
  await eventually(
    async () =>
      expect(await admin.get('/health/ready')).toMatchObject({
        status: 503,
        body: { stores: { eventLog: 'down' } },
      }),
    5_000,
  );
  expect(await admin.read('/metrics')).toContain('muster_store_up{store="eventLog"} 0');
}

it('is not ready while the embedded log is locked, even before any write has failed', async () => {
  const store = new EmbeddedStore();
  const muster = await new TestMuster(store.settings).start();
  try {
    const admin = await muster.workspace();
    await store.kill();
    await expectAlert(admin);
    await store.start();
    await eventually(() => admin.read('/health/ready'));
  } finally {
    await store.stop();
    await muster.stop();
  }
});

it('is not ready once the disk is full', async () => {
  const server = new Process('sh', ['-c', 'ulimit -f 4000; exec node dist/apps/api/src/main.js'], {
    env: environment(new EmbeddedStore().settings),
  });
  const admin = await newWorkspace((await server.says(/Muster is at (http:[^,]+),/))[1]);
  const fill = (index) => admin.post('agents', { name: `a${index}`, title: 'Large', persona: 'x'.repeat(50_000) });
  let answer;
  for (let index = 0; index < 200 && (answer = await fill(index)).status === 201; index++);
  expect(answer).toMatchObject(refusal(503, 'event_log_unavailable'));
  await expectAlert(admin);
  await server.kill('SIGKILL');
});

describe.each(STORES)('on %s', (_, Store) => {
  let store, muster, admin, failing;

  beforeEach(async () => {
    store = await new Store().start();
    failing = () => false;
    const wrapLog = (log) => {
      const append = log.append.bind(log);
      log.append = (given) =>
        failing(given) ? Promise.reject(logUnavailable(new Error('Read-only.'))) : append(given);
      return log;
    };
    muster = await new TestMuster(store.settings, undefined, { wrapLog }).start();
    admin = await muster.workspace();
  });
  afterEach(async () => {
    await muster.stop();
    await store.stop();
  });

  const secretsHeld = async () => {
    const streams = new Set(
      (await muster.events()).map(({ stream }) => stream).filter((name) => name.startsWith('secret-')),
    );
    const all = await Promise.all([...streams].map((name) => muster.platform.log.readStream(name, { limit: 9 })));
    return all.flatMap(({ events }) => events).filter(({ type }) => type === 'SecretStored').length;
  };

  it('is not ready while the log reads and takes no writes', async () => {
    failing = () => true;
    expect((await admin.post('agents', { name: 'a', title: 'A' })).status).toBe(503);
    await expectAlert(admin);
    failing = () => false;
    await admin.createAgent();
    await eventually(() => admin.read('/health/ready'), 5_000);
  });

  it('serves a newly edited prompt meanwhile, and stores its prefix afterwards', async () => {
    const agent = await admin.createAgent({ persona: 'First.' });
    await ok(admin.patch(`agents/${agent.id}`, { persona: 'Second.' }));
    failing = () => true;
    const { prefix, prefixHash } = await admin.read(`/v1/agents/${agent.id}/prompt`);
    expect(prefix).toContain('Second.');

    failing = () => false;
    await eventually(async () =>
      expect((await muster.events()).filter(({ stream }) => stream.endsWith(prefixHash))).toMatchObject([
        { data: { prefix } },
      ]),
    );
  });

  it("fails only the command that met an outage, and not its stream's queue", async () => {
    const { streams } = muster.platform;
    const origin = { actor: ADA, correlationId: 'test', causationId: 'test' };
    const rename = (name) => [{ type: 'WorkspaceEdited', data: { changes: { name } } }];
    const run = (decide) => streams.execute(workspaceStream, { workspaceId: admin.workspaceId }, origin, decide);
    const outcomes = async (commands) => (await Promise.allSettled(commands)).map(({ status }) => status);

    const away = {
      load: () => Promise.reject(new Unavailable('read_models_unavailable', 'MongoDB is away.')),
      decide: () => rename('never'),
    };
    expect(await outcomes([run(() => rename('a')), run(away), run(() => rename('b'))])).toEqual([
      'fulfilled',
      'rejected',
      'fulfilled',
    ]);

    failing = ({ events }) => events[0].data.changes?.name === 'n0';
    // Commands that are given together would share the append, so these join the queue while the first is decided.
    let queued;
    const first = run(() => {
      queued ??= outcomes([run(() => rename('n1')), run(() => rename('n2'))]);
      return rename('n0');
    });
    expect([...(await outcomes([first])), ...(await queued)]).toEqual(['rejected', 'fulfilled', 'fulfilled']);
  });

  it('never lets a command that was answered with 503 undo a later write', async () => {
    const { streams } = muster.platform;
    const key = { workspaceId: admin.workspaceId };
    const origin = { actor: ADA, correlationId: 'test', causationId: 'test' };
    const rename = (name, gate) =>
      streams.execute(workspaceStream, key, origin, {
        load: async () => gate,
        decide: () => [{ type: 'WorkspaceEdited', data: { changes: { name } } }],
      });
    let open;
    const gate = new Promise((resolve) => (open = resolve));

    failing = ({ events }) => events[0].data.changes?.name === 'failed';
    // The first fails late, so that the second is answered while its own try still has time.
    const first = rename('failed', sleep(3_000));
    await nextTurn();
    const answers = await Promise.allSettled([first, rename('overdue', gate)]);
    expect(answers.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
    await rename('acknowledged');
    open();
    await sleep(500);
    expect(await streams.latest(workspaceStream, key)).toMatchObject({ name: 'acknowledged' });
  });

  it('erases the secret of a write that failed, and keeps those in use', async () => {
    const agent = await admin.createAgent({ mail: { password: 'kept' } });
    const webhook = await ok(admin.post('webhooks', { url: 'https://receiver.invalid/', enabled: false }));
    failing = ({ stream }) => /^(agent|webhooks)-/.test(stream);
    const failed = [
      await admin.patch(`agents/${agent.id}`, { mail: { password: 'orphan' } }),
      await admin.post('webhooks', { url: 'https://receiver.invalid/' }),
      await admin.post(`webhooks/${webhook.id}/rotate-secret`),
    ];
    expect(failed).toMatchObject(times(3, () => ({ status: 503 })));
    failing = () => false;
    await admin.createAgent();
    expect(await secretsHeld()).toBe(5);

    muster.clock.advance(11 * 60_000);
    await eventually(async () => expect(await secretsHeld()).toBe(2));
    expect(await admin.read(`/v1/agents/${agent.id}/mail-password`)).toEqual({ password: 'kept' });
  });
});
