import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { verifyProof } from '@muster/audit';
import { ok, refusal } from '../support/api';
import { readFeed } from '../support/feed';
import { untilQuiet } from '../support/inspect';
import { useMuster } from '../support/muster';
import { receiver } from '../support/receiver';
import { eventually, times } from '../support/services';
import { shellOf } from '../support/shell';

const HOUR = 3_600_000;
const muster = useMuster({ MUSTER_WEBHOOK_ALLOW: '127.0.0.1' });
let admin, agent;
beforeEach(async () => {
  admin = await muster.workspace();
  agent = await admin.createAgent({ name: 'ann' });
});

const seal = () => ok(admin.post('audit/seals'));
const seals = () => admin.list('audit/seals');
const exported = async () => (await admin.read('audit/export')).trim().split('\n').map(JSON.parse);
const collection = async (name) => {
  const { db } = muster.platform;
  const { _id, live } = await db.collection('projections').findOne({ name: 'history' });
  return db.collection(`${_id}.${live.id}.${name}`);
};

describe('by itself, Muster seals', () => {
  it('an hour after a change, tells subscribers, and does not take that for a change', async () => {
    const endpoint = await receiver();
    await ok(admin.post('webhooks', { url: endpoint.url, types: ['SealIssued'] }));
    muster.clock.advance(HOUR + 1_000);
    await eventually(() => expect(endpoint.taken).toHaveLength(1));
    const [{ data: witnessed }] = await readFeed(admin, { types: 'SealIssued' });
    expect([await seals(), endpoint.taken[0].data]).toEqual([[witnessed], witnessed]);
    // The hour also makes the check of the webhook's secret due, and the two come in either order.
    await eventually(async () => {
      const types = (await muster.events()).map(({ type }) => type);
      expect(types).toEqual(expect.arrayContaining(['DeliveryAttempted', 'SecretChecked']));
    });
    await untilQuiet(muster.url);
    expect(await (await collection('heads')).findOne({ _id: admin.workspaceId })).toMatchObject({
      unsealedSince: null,
    });

    await ok(admin.post('agents/@ann/pause'));
    muster.clock.advance(HOUR + 1_000);
    await eventually(async () => expect(await seals()).toHaveLength(2));
    expect(await ok(admin.post('audit/verify', { seal: witnessed }))).toMatchObject({ ok: true, recordedSeals: 2 });
  });

  it('at shutdown, if something has changed', async () => {
    for (let restarts = 0; restarts < 2; restarts++) await muster.restart();
    expect(await seals()).toHaveLength(1);
    expect(await ok(admin.post('audit/verify'))).toMatchObject({ ok: true, recordedSeals: 1 });
  });
});

describe('a proof', () => {
  it('holds for every event and every pair of seals, across blocks of the index', async () => {
    const made = [];
    for (const count of [1, 55, 1, 140]) {
      await Promise.all(times(count, (_, index) => admin.report(agent, `r${made.length}-${index}`, {})));
      made.push(await seal());
    }
    const sealed = (await exported()).slice(0, made.at(-1).events);
    for (const [index, { sequence, ...event }] of sealed.entries()) {
      const proof = await admin.read(`audit/proofs/${event.id}`);
      expect([proof.index + 1, proof.event, verifyProof(proof).ok]).toEqual([sequence, event, true]);
      expect(verifyProof({ ...proof, index: (index + 1) % sealed.length }).ok).toBe(false);
    }
    for (const [at, from] of made.entries())
      for (const to of made.slice(at))
        expect(verifyProof(await admin.read(`audit/proofs?from=${from.id}&to=${to.id}`)).ok).toBe(true);
    expect(new Set(made.map((each) => Object.keys(each).join())).size).toBe(1);
  });

  it("is refused for an event that is not sealed, or is another workspace's", async () => {
    const [{ id }] = await admin.list('audit');
    expect(await admin.get(`audit/proofs/${id}`)).toMatchObject(refusal(409, 'not_sealed'));
    await seal();
    expect((await (await muster.workspace()).get(`audit/proofs/${id}`)).status).toBe(404);
  });

  it('is checked offline, and fails if anything in it was changed', async () => {
    const shell = shellOf(admin);
    const [{ id }] = await admin.list('audit');
    const [first, second] = [await seal(), await seal()];
    await shell.text('audit keys -o keys.json');
    await shell.text(`audit proof ${id} -o event.json`);
    await shell.text(`audit proof --from ${first.id} --to ${second.id} -o seals.json`);
    const verify = (file) => shell.with({ MUSTER_URL: undefined }).run(`audit verify ${file} --key keys.json`);
    expect(await verify('event.json')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`AgentCreated ${id}`),
    });
    expect(await verify('seals.json')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^OK/) });

    const [event, extension] = ['event.json', 'seals.json'].map((file) => readFileSync(shell.path(file), 'utf8'));
    for (const forged of [
      event.replace('Tester', 'Forged'),
      event.replace('Tester', '[redacted]'),
      event.replace('{', '{"note": "Approved",'),
      event.replace('"type":', '"type": "Forged", "type":'),
      extension.replace(JSON.parse(extension).path[0], '0'.repeat(64)),
    ]) {
      shell.save({ forged });
      expect((await verify('forged')).status).toBe(1);
    }
  });
});

it.each([
  ['gone', (blocks, filter) => blocks.deleteMany(filter)],
  ['wrong', (blocks, filter) => blocks.updateMany(filter, { $pop: { ids: 1 } })],
])('signs and verifies the log, and not an index that is %s', async (_, damage) => {
  const first = await seal();
  await ok(admin.post('agents/@ann/pause'));
  await untilQuiet(muster.url);
  await damage(await collection('blocks'), { _id: `${admin.workspaceId}:0` });
  const second = await seal();
  expect(second.events).toBe(first.events + 2);
  expect(await ok(admin.post('audit/verify', { seal: second }))).toMatchObject({ ok: true });
});

it("reads none of a neighbour's events for an export, a seal or a verification", async () => {
  const neighbour = await muster.workspace();
  const busy = await neighbour.createAgent();
  for (let round = 0; round < 3; round++) {
    await Promise.all(times(100, (_, index) => neighbour.report(busy, `r${round}-${index}`, {})));
    await admin.report(agent, `r${round}`, {});
  }
  await untilQuiet(muster.url);
  const reads = jest.spyOn(muster.platform.log, 'readAll');
  for (const work of [exported, seal, () => ok(admin.post('audit/verify'))]) {
    reads.mockClear();
    await work();
    const read = (await Promise.all(reads.mock.results.map(({ value }) => value))).flatMap(({ events }) => events);
    expect(read.filter(({ stream }) => stream.includes(neighbour.workspaceId)).length).toBeLessThan(30);
  }
  reads.mockRestore();
});

it('folds a past list once for all its pages', async () => {
  for (const name of ['bob', 'cy']) await admin.report(await admin.createAgent({ name }), 'r', {});
  const asOf = muster.clock.now().toISOString();
  await untilQuiet(muster.url);
  const reads = jest.spyOn(muster.platform.log, 'readStream');
  for (const list of ['presence', 'org-chart', 'agents']) {
    const { nextCursor } = await admin.read(`${list}?asOf=${asOf}&limit=1`);
    reads.mockClear();
    expect((await admin.read(`${list}?asOf=${asOf}&limit=5&cursor=${nextCursor}`)).items).toHaveLength(2);
    expect(reads.mock.calls.filter(([stream]) => /^(agent|activity)-/.test(stream))).toEqual([]);
  }
  reads.mockRestore();
});

it('writes an evidence pack that a stranger can read and check', async () => {
  const shell = shellOf(admin);
  await ok(admin.patch('agents/@ann', { title: '<script>alert(1)</script>', selfEdit: { enabled: true } }));
  const proposal = await ok(admin.post(`/v1/agents/${agent.id}/self-edits`, { reason: 'Shorter', persona: 'Brief.' }));
  await ok((await admin.member('editor', { subject: 'grace' })).post(`agents/@ann/self-edits/${proposal.id}/approve`));
  await ok(admin.put('agents/@ann/labels/production', { version: 3 }));
  const { id: runId, prompt } = await ok(admin.post(`/v1/agents/${agent.id}/runs`, { label: 'production' }));
  for (const costCents of [1, 2.5]) await admin.report(agent, runId, { costCents });
  await admin.createAgent({ name: 'bystander' });

  await shell.text('audit evidence --agent ann --from 2020-01-01 --to 2099-01-01 -o pack');
  const textOf = (path) => readFileSync(shell.path(`pack/${path}`), 'utf8');
  const report = textOf('report.html');
  expect(report).toMatch(
    /Changes.*Proposals and approvals.*grace.*Releases.*production.*Runs.*3 \(production\).*Total.*2\.5/s,
  );
  expect(report).not.toMatch(/<script|bystander/);
  expect(textOf(`prompts/${prompt.prefixHash}.txt`)).toBe(prompt.prefix);
  expect(await shell.text('audit verify pack')).toMatch(/^OK: the report follows from 7 events/);

  const [proof] = readdirSync(shell.path('pack/proofs'));
  for (const [path, from, to] of [
    ['report.html', '2.5', '0.5'],
    ['events.ndjson', 'grace', 'alice'],
    [`prompts/${prompt.prefixHash}.txt`, 'Brief', 'Wordy'],
    [`prompts/${prompt.prefixHash}.txt`, 'Brief', '[redacted]'],
    [`proofs/${proof}`, '"revision": ', '"revision": 1'],
  ]) {
    const honest = textOf(path);
    writeFileSync(shell.path(`pack/${path}`), honest.replace(from, to));
    expect([path, (await shell.run('audit verify pack')).status]).toEqual([path, 1]);
    writeFileSync(shell.path(`pack/${path}`), honest);
  }
});

it("proves a redacted prompt in a pack, which survives a Mac's litter and Windows line endings", async () => {
  const shell = shellOf(admin);
  await ok(admin.patch('agents/@ann', { persona: 'Ask Wilhelmina.\nThen push.' }));
  const { prompt } = await ok(admin.post(`/v1/agents/${agent.id}/runs`));
  await shell.piping('Wilhelmina \r\n').text('audit redact --reason', 'She asked');
  expect((await shell.piping('Wilhelmina').run('audit redact --reason again')).stderr).toContain(
    'does not hold this text',
  );
  await shell.text('audit evidence --agent ann -o pack');
  expect(readFileSync(shell.path('pack/report.html'), 'utf8')).toContain(': She asked)');

  const path = shell.path(`pack/prompts/${prompt.prefixHash}.txt`);
  const masked = prompt.prefix.replace('Wilhelmina', '[redacted]');
  expect(readFileSync(path, 'utf8')).toBe(masked);
  writeFileSync(path, masked.replaceAll('\n', '\r\n'));
  for (const litter of ['proofs/._a.json', 'prompts/._a.txt']) writeFileSync(shell.path(`pack/${litter}`), '\0\x05');
  expect(await shell.text('audit verify pack')).toMatch(/^OK.*She asked/s);
  writeFileSync(path, masked.replace('Then push', 'Never push'));
  expect((await shell.run('audit verify pack')).status).toBe(1);
});

it.each([
  ['pack.zip', 'PK', 'Unpack pack.zip'],
  ['cut.json', '{"kind": "incl', 'is not an intact proof'],
  ['wide.json', Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
])('says why it cannot verify %s', async (name, content, cause) => {
  const shell = shellOf(admin);
  shell.save({ [name]: content });
  await shell.text('audit keys -o keys.json');
  expect((await shell.run(`audit verify ${name} --key keys.json`)).stderr).toContain(cause);
});
