import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { moveLog } from '@muster/event-store';
import { Vault } from '@muster/vault';
import { ok, refusal } from '../support/api';
import { eventsIn, expectUnbrokenChains } from '../support/inspect';
import { TestMuster } from '../support/muster';
import { cli } from '../support/process';
import { scratchFolder, times } from '../support/services';
import { EmbeddedStore, ServerUnderTest } from '../support/stores';

let source, muster, admin;

const vault = () => new Vault(muster.platform.streams, muster.platform.log, muster.platform.keyring, muster.clock);

beforeEach(async () => {
  source = new EmbeddedStore();
  muster = await new TestMuster(source.settings).start();
  admin = await muster.workspace();
});
afterEach(() => muster.stop());

describe('moving to EventStoreDB', () => {
  let target;
  const move = () =>
    cli(['log', 'move', target.settings.EVENTSTORE_URL], {
      ...target.settings,
      MUSTER_DATA_DIR: source.settings.MUSTER_DATA_DIR,
    });
  const answers = () =>
    Promise.all(
      ['agents', 'presence', 'runs', 'audit?excludeType=SealIssued', 'agents/@scout/versions'].map((path) =>
        admin.list(path),
      ),
    );

  beforeEach(async () => (target = await new ServerUnderTest().start()));
  afterEach(async () => {
    await muster.stop();
    await target.stop();
  });

  it('resumes when cut short, verifies, keeps every answer and secret, and refuses the old positions', async () => {
    const agent = await admin.createAgent({ name: 'scout' });
    for (let run = 0; run < 20; run++) await admin.report(agent, `r${run}`, { status: 'completed', costCents: 1 });
    const owner = { workspaceId: admin.workspaceId, id: 'test' };
    const origin = { actor: agent.createdBy, correlationId: 'c', causationId: 'c' };
    for (const secret of ['first', 'second', 'third']) await vault().store(owner, secret, origin);
    const position = (await admin.patch('agents/@scout', { persona: 'x'.repeat(200_000) })).headers.get('x-position');
    const before = await answers();

    expect(await move()).toMatchObject({ status: 1, stderr: expect.stringContaining('Stop it first') });
    await muster.stop();
    const logs = [source.open(), target.open()];
    const cutShort = (passed) => {
      if (passed === eventsInSource - 1) throw new Error('Cut short');
    };
    const eventsInSource = (await eventsIn(source)).length;
    await expect(moveLog(...logs, cutShort)).rejects.toThrow('Cut short');
    await Promise.all(logs.map((log) => log.close()));

    expect(await move()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`Copied [12] events. Both logs now hold the same ${eventsInSource - 1},`),
    });
    expect(await move()).toMatchObject({ status: 0, stdout: expect.stringContaining('Copied 0 events') });
    expectUnbrokenChains((await eventsIn(target)).filter(({ stream }) => !stream.startsWith('secret-')));

    await expect(muster.start()).rejects.toThrow('This event log has been moved');
    const { EVENTSTORE_URL, EVENTSTORE_STREAM_PREFIX } = target.settings;
    await muster.start({ EVENTSTORE_URL, EVENTSTORE_STREAM_PREFIX });
    expect(await answers()).toEqual(before);
    expect(await vault().read(owner)).toBe('third');
    expect(await admin.get('agents', { 'x-min-position': position })).toMatchObject(refusal(400, 'foreign_position'));
    expect(await ok(admin.patch('agents/@scout', { name: 'ranger' }))).toMatchObject({ version: 3 });
  });

  it('refuses a target that has a history of its own, and adds nothing to it', async () => {
    const other = await new TestMuster(target.settings).start();
    await other.workspace();
    await Promise.all([other.stop(), muster.stop()]);
    const before = await eventsIn(target);
    expect(await move()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('The target holds other events'),
    });
    expect(await eventsIn(target)).toEqual(before);
  });
});

describe('the embedded log', () => {
  const backup = () => join(scratchFolder(), 'backup.db');

  it('is backed up whole while it is being written', async () => {
    const agent = await admin.createAgent();
    const file = backup();
    let [isDone, acknowledged] = [false, 0];
    const write = async (lane) => {
      for (let run = 0; !isDone; run++) await admin.report(agent, `r${lane}-${run}`, {}).then(() => acknowledged++);
    };
    const writing = Promise.all(times(2, write));
    await admin.report(agent, 'before', {});
    expect(await cli(['log', 'backup', file], source.settings).finally(() => (isDone = true))).toMatchObject({
      status: 0,
    });
    await writing;

    const copied = await eventsIn(Object.assign(new EmbeddedStore(), { file }));
    expect(copied).toEqual((await eventsIn(source)).slice(0, copied.length));
    expect(copied.some(({ data }) => data.run?.id === 'before')).toBe(true);
    expect(acknowledged).toBeGreaterThan(0);
    expect(await cli(['log', 'backup', file], source.settings)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('exists already'),
    });
  });

  it('is not replaced while Muster runs, nor by a file that is no backup', async () => {
    const [good, bad] = [backup(), backup()];
    await cli(['log', 'backup', good], source.settings);
    await admin.createAgent();
    writeFileSync(bad, 'not a database');
    expect(await cli(['log', 'restore', good], source.settings)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Stop it first'),
    });
    await muster.stop();
    expect(await cli(['log', 'restore', bad], source.settings)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(bad),
    });
    expect((await eventsIn(source)).map(({ type }) => type)).toContain('AgentCreated');
    expect(existsSync(`${source.file}.incoming`)).toBe(false);
  });
});
