import { MusterError } from '@muster/client';
import { outcomeOf, ROOT } from '../support/process';
import { times } from '../support/services';
import { answerWith, loseReply, useProxiedClient } from './proxy';

const rig = useProxiedClient();
let id;

beforeEach(async () => {
  ({ id } = await rig.admin.createAgent());
});

const report = (runId, body, client = rig.client) =>
  client.report({ id, runId, body: { status: 'running', costCents: 1, ...body } });
const spent = async () => (await rig.admin.read(`agents/${id}/budget`)).spentCents;

it('sends the reports of one moment in as few requests as they fit in', async () => {
  const results = await Promise.all(times(1_001, (index) => report(`r${index}`)));
  expect(results).toMatchObject(Array(1_001).fill({ directive: { action: 'continue' }, warnings: [] }));
  expect(rig.proxy.requests.map(({ url }) => url)).toEqual(Array(3).fill('/v1/run-reports'));
  expect(await spent()).toBe(1_001);
});

it('splits a batch that would be too large for one request', async () => {
  await Promise.all(times(5, (index) => report(`r${index}`, { status: 'error', error: 'é'.repeat(200_000) })));
  expect([rig.proxy.requests.length, await spent()]).toEqual([3, 5]);
});

it('rejects only the report that was refused', async () => {
  const [bad, good] = await Promise.allSettled([report('a', { costCents: -1 }), report('b')]);
  expect(bad.reason).toBeInstanceOf(MusterError);
  expect([bad.reason, good.status]).toMatchObject([{ status: 400, errors: [{ path: 'costCents' }] }, 'fulfilled']);
});

it.each([
  ['deep', JSON.parse(`${'['.repeat(40)}${']'.repeat(40)}`), 400],
  ['long', Array(60_000).fill(1), 413],
])('stores the neighbours of a report that is too %s for the server to parse', async (_, tags, status) => {
  const outcomes = await Promise.allSettled([report('a'), report('b', { tags }), report('c'), report('d')]);
  const stored = { status: 'fulfilled' };
  expect(outcomes).toMatchObject([stored, { reason: { status } }, stored, stored]);
  expect(await spent()).toBe(3);
});

it('counts each report once when replies are lost', async () => {
  rig.proxy.faults = [loseReply, answerWith(503)];
  await Promise.all([report('a'), report('b')]);
  expect([rig.proxy.requests.length, await spent()]).toEqual([3, 2]);
});

it('rejects the reports of a batch that it has given up on, and goes on with the next', async () => {
  const client = rig.connect({ retries: 0 });
  rig.proxy.faults = [answerWith(503)];
  await expect(report('a', {}, client)).rejects.toMatchObject({ status: 503 });
  await report('b', {}, client);
  expect(await spent()).toBe(1);
});

it.each([
  ['runs out of work', ''],
  ['flushes and exits', 'muster.flush().then(() => process.exit());'],
])('loses no report of a program that %s', async (_, ending) => {
  const options = { url: rig.muster.url, token: rig.token, workspace: rig.admin.workspaceId };
  const program = `
    const muster = require('muster').connect(${JSON.stringify(options)});
    for (let n = 0; n < 600; n++) muster.report({ id: '${id}', runId: 'r' + n, body: { status: 'completed', costCents: 1 } });
    ${ending}`;
  expect(await outcomeOf(process.execPath, ['-e', program], {}, { cwd: ROOT })).toMatchObject({ status: 0 });
  expect(await spent()).toBe(600);
});
