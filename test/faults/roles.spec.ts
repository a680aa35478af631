import { newWorkspace, ok } from '../support/api';
import { cli, MusterProcess } from '../support/process';
import { eventually, newInstallation } from '../support/services';

// These tests follow one installation, in order. No reactor stays up.

const settings = newInstallation();
const start = (MUSTER_ROLES, more) => MusterProcess.start({ ...settings, MUSTER_ROLES, ...more });
let projector, api, admin;

beforeAll(async () => {
  projector = await start('projector');
  api = await start('api');
  admin = await newWorkspace(api.url);
});

it('is ready though no process runs the reactors', async () => {
  await admin.createAgent();
  const later = await start('api');
  const answer = await fetch(`${later.url}/health/ready`);
  expect([answer.status, await answer.json()]).toMatchObject([
    200,
    { projections: expect.arrayContaining([expect.objectContaining({ name: 'budget-stops', state: 'building' })]) },
  ]);
  await later.kill();
}, 60_000);

it('leaves the seal at shutdown to a reactor', async () => {
  await (await start('api')).kill();
  expect(await admin.list('audit/seals')).toEqual([]);
  await (await start('reactor')).kill();
  await eventually(async () => expect(await admin.list('audit/seals')).toHaveLength(1));
}, 60_000);

it('serves lists all through a change of the number of partitions', async () => {
  const changed = { MUSTER_PARTITIONS: '2' };
  const expectFreshList = async (url) => {
    const { id } = await admin.at(url).createAgent();
    expect((await admin.at(url).list('presence')).map(({ agentId }) => agentId)).toContain(id);
  };
  const newProjector = await start('projector', changed);
  await expectFreshList(api.url);
  const newApi = await start('api', changed);
  for (const { url } of [api, newApi]) await expectFreshList(url);
  await Promise.all([api.kill(), projector.kill()]);
  [api, projector, admin] = [newApi, newProjector, admin.at(newApi.url)];
  await expectFreshList(api.url);
}, 120_000);

it('tells the command that waits for a rebuild that it was cancelled', async () => {
  await projector.kill();
  const MUSTER_TOKEN = admin.headers.authorization.split(' ')[1];
  const waiting = cli(['projections', 'rebuild', 'registry'], { MUSTER_URL: api.url, MUSTER_TOKEN });
  await eventually(async () => {
    expect((await admin.list('projections')).find(({ name }) => name === 'registry').rebuild).not.toBeNull();
  }, 30_000);
  await ok(admin.delete('projections/registry/rebuild'));
  expect(await waiting).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('was cancelled') });
}, 60_000);
