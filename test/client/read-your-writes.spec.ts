import { MusterProcess } from '../support/process';
import { eventually, times } from '../support/services';
import { passWith, useProxiedClient } from './proxy';

const rig = useProxiedClient();
const lastAsked = () => rig.proxy.requests.at(-1).headers['x-min-position'];

/** The client gets that position with its write, in place of the true one. */
async function writeAt(change) {
  const { headers, body } = await rig.admin.post('agents', { name: 'scout', title: 'Scout' });
  const position = change(...headers.get('x-position').split('.'));
  rig.proxy.faults = [passWith({ 'x-position': position })];
  await rig.client.pauseAgent({ id: body.id });
  return position;
}

it('reads its write from a process that slept through it', async () => {
  const other = await MusterProcess.start({ ...rig.muster.env, PORT: '0' });
  const { id } = await rig.admin.createAgent();
  await eventually(() => rig.admin.at(other.url).read(`agents/${id}`));

  for (const title of times(5, (round) => `Title ${round}`)) {
    other.signal('SIGSTOP');
    rig.proxy.target = rig.muster.url;
    const written = await rig.client.response('patchAgent', { id, body: { title } });
    rig.proxy.target = other.url;
    const reads = Promise.all([rig.client.getAgent({ id }), rig.client.all('listAgents')]);
    await eventually(() => expect(lastAsked()).toBe(written.headers.get('x-position')));
    other.signal('SIGCONT');
    expect(await reads).toMatchObject([{ title }, [{ title }]]);
  }
  await other.kill();
});

it("keeps its latest position when an earlier write's answer comes last", async () => {
  const earlier = await writeAt((log, place) => `${log}.${place}`);
  const latest = (await rig.client.response('resumeAgent', { id: '@scout' })).headers.get('x-position');
  rig.proxy.faults = [passWith({ 'x-position': earlier })];
  await rig.client.resumeAgent({ id: '@scout' });
  await rig.client.listAgents();
  expect([lastAsked(), latest > earlier]).toEqual([latest, true]);
});

it('goes on, in every call under way, when Muster has moved to another log', async () => {
  await writeAt((log, place) => `${log}0.${place}`);
  const lists = await Promise.all(times(3, () => rig.client.all('listAgents')));
  expect(lists).toMatchObject(times(3, () => [{ name: 'scout' }]));
  expect(rig.proxy.requests.filter(({ status }) => status === 400)).toHaveLength(3);
});

it('says once that a restore has lost its write, and then goes on', async () => {
  rig.client = rig.connect({ retries: 0 });
  await writeAt((log) => `${log}.${'7'.padEnd(16, 'f').repeat(2)}`);
  await expect(rig.client.listAgents()).rejects.toMatchObject({ code: 'position_not_reached' });
  expect(await rig.client.all('listAgents')).toHaveLength(1);
});
