import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { registryAsOf, sealStream, unredactedView, verifyExport } from '@muster/audit';
import { eventHash } from '@muster/event-store';
import Database from 'better-sqlite3';
import { rootOfLeaves } from '../../libs/consumers/audit/src/merkle/merkle';
import { withSignature } from '../../libs/consumers/audit/src/seals/signatures';
import { SealJob } from '../../libs/consumers/audit/src/seals/seal.job';
import { badField, ok, refusal } from '../support/api';
import { untilQuiet } from '../support/inspect';
import { moved } from '../support/move';
import { TestMuster, useMuster } from '../support/muster';
import { cli } from '../support/process';
import { byId, randomHistory, registryOf } from '../support/random-history';
import { newInstallation, newKey, scratchFolder } from '../support/services';

const muster = useMuster();
const moments = [];
let admin, seal, keys, text;

const eventsOf = (ndjson) => ndjson.trim().split('\n').map(JSON.parse);
const linesOf = (events) => events.map((event) => JSON.stringify(event));

function saved(content) {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return file;
}

beforeAll(async () => {
  // Time leaps by hours here. Without the hourly seals, the history holds only the one that these tests make.
  jest.spyOn(SealJob.prototype, 'findDueTasks').mockResolvedValue([]);
  admin = await muster.workspace();
  // Time stands still within a step, so that a step and what follows from it share one moment.
  let now = Date.parse('2099-01-20T00:00:00Z');
  const frozen = jest.spyOn(muster.clock, 'now').mockImplementation(() => new Date(now));
  for (const step of await randomHistory(admin, 90)) {
    now += 5 * 3_600_000;
    await step(admin);
    moments.push({ time: new Date(now), registry: await registryOf(admin) });
  }
  seal = await ok(admin.post('audit/seals'));
  keys = await admin.read('audit/keys');
  text = await admin.read('audit/export');
  frozen.mockRestore();
});

describe('replay', () => {
  it('equals what the API answered at each moment of a random history', async () => {
    const events = eventsOf(text);
    expect(events.map(({ type }) => type)).toEqual(
      expect.arrayContaining([
        'AgentReverted',
        'AgentDeleted',
        'SelfEditApproved',
        'BudgetHardStopped',
        'BudgetStopLifted',
      ]),
    );
    for (const { time, registry } of moments) {
      const living = (await registryAsOf(events, time)).filter(({ agent }) => !agent.deletedAt);
      expect([time, byId(living.map(unredactedView))]).toEqual([time, registry]);
    }
  });

  it('runs offline, for the registry or one agent', async () => {
    const { time, registry } = moments[40];
    const [last, one, none, badTime] = await Promise.all(
      [
        [],
        ['--as-of', time.toISOString(), '--agent', registry.a1.name.toUpperCase()],
        ['--as-of', '2001-01-01', '--agent', 'a1'],
        ['--as-of', 'noon'],
      ].map((options) => cli(['audit', 'replay', saved(text), ...options])),
    );
    expect(byId(JSON.parse(last.stdout).items)).toEqual(moments.at(-1).registry);
    expect(JSON.parse(one.stdout)).toEqual(registry.a1);
    expect(none).toMatchObject({ status: 4, stderr: 'There was no agent a1 at that time.\n' });
    expect(badTime).toMatchObject({ status: 2, stderr: expect.stringContaining('a time with its offset') });
  });
});

describe('verifying an export', () => {
  let events, stream, own;
  const faultsOf = async (tampered, seal, trustedKeys) =>
    (await verifyExport(linesOf(tampered), { seal, trustedKeys })).faults;
  const renumbered = (tampered) => tampered.map((event, index) => ({ ...event, sequence: index + 1 }));
  const swapped = (a, b) => events.map((event) => (event === a ? b : event === b ? a : event));

  beforeEach(() => {
    events = eventsOf(text);
    stream = `agent-${admin.workspaceId}:a1`;
    own = events.filter((event) => event.stream === stream);
  });

  it('names an event that was changed', async () => {
    own[1].metadata.actor.id = 'someone-else';
    expect(await faultsOf(events)).toMatchObject([{ code: 'changed', stream, revision: 1, line: own[1].sequence }]);
  });

  it.each([
    ['an unknown key', '{', '{"note":"Approved by the board",'],
    ['a reserved key', '{', '{"__proto__":{"note":"Approved"},'],
    ['a repeated key', '{', '{"type":"Forged",'],
    ['a key repeated deep down', '"definition":{', '"definition":{"title":"Forged",'],
    ['a key repeated in another spelling', '"actor":{', '"actor":{"n\\u0061me":"Forged",'],
  ])('names a line with %s, which no hash covers', async (_, place, forged) => {
    const lines = linesOf(events);
    const line = own[0].sequence;
    lines[line - 1] = lines[line - 1].replace(place, forged);
    expect((await verifyExport(lines, { seal })).faults).toMatchObject([
      { code: 'changed', stream, revision: 0, line },
    ]);
  });

  it('passes lines that another tool has spaced and ordered in its own way', async () => {
    const lines = events.map(({ id, ...rest }) => JSON.stringify({ ...rest, id }, null, 1).replaceAll('\n', ''));
    expect(await verifyExport(lines, { seal })).toMatchObject({ ok: true, isWhole: true });
  });

  it('refuses a seal file with a repeated key', async () => {
    const forged = saved(JSON.stringify(seal).replace('{', '{"time":"2020-01-01T00:00:00.000Z",'));
    expect(await cli(['audit', 'verify', saved(text), '--seal', forged])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('a second value for a key'),
    });
  });

  it('names the event after one that was changed and hashed anew', async () => {
    own[1].metadata.actor.id = 'someone-else';
    own[1].metadata.hash = eventHash(own[1]);
    expect(await faultsOf(events)).toMatchObject([{ code: 'rewritten', stream, revision: 2 }]);
  });

  it('names where any line was removed, or swapped with the next', async () => {
    for (let at = 0; at < events.length - 1; at += 7) {
      expect((await faultsOf(events.toSpliced(at, 1)))[0].line).toBe(at + 1);
      expect((await faultsOf(swapped(events[at], events[at + 1])))[0].line).toBe(at + 1);
    }
  });

  it("names the place in a stream also when the lines' numbers were put right", async () => {
    expect(await faultsOf(renumbered(events.filter((event) => event !== own[1])))).toMatchObject([
      { code: 'missing', stream, revision: 2 },
    ]);
    expect(await faultsOf(renumbered(swapped(own[1], own[2])))).toMatchObject([
      { code: 'missing', stream, revision: 2 },
      { code: 'reordered', stream, revision: 1 },
    ]);
  });

  it.each([
    ['cut', () => events.filter((event) => event !== own.at(-1))],
    ['cut', () => events.filter((event) => event.stream !== stream)],
    [
      'rewritten',
      () => {
        own[0].data.definition.title = 'Forged';
        for (const [index, event] of own.entries()) {
          event.metadata.previousHash = own[index - 1]?.metadata.hash ?? null;
          event.metadata.hash = eventHash(event);
        }
        return events;
      },
    ],
  ])('needs a seal to find a stream that was %s (%#)', async (code, tamper) => {
    const tampered = renumbered(tamper());
    const withoutSeals = renumbered(tampered.filter(({ stream }) => !stream.startsWith('seal')));
    expect(await faultsOf(withoutSeals)).toEqual([]);
    expect(await faultsOf(tampered)).toMatchObject([{ code }]);
    expect(await faultsOf(tampered, seal)).toMatchObject([{ code }]);
  });

  it('finds, by a seal, streams that changed places and one that was slipped in', async () => {
    const first = events[events.indexOf(own[0]) - 1];
    expect(await faultsOf(renumbered(swapped(first, own[0])), seal)).toMatchObject([{ code: 'rewritten' }]);
    const forged = structuredClone({ ...own[0], stream: `${stream}x` });
    forged.metadata.hash = eventHash(forged);
    expect(await faultsOf(renumbered([forged, ...events]), seal)).toMatchObject([{ code: 'rewritten' }]);
  });

  it('refuses a seal that was changed, and one by another key', async () => {
    expect(await faultsOf(events, { ...seal, time: '2020-01-01T00:00:00.000Z' })).toMatchObject([
      { code: 'bad_signature' },
    ]);
    expect(await faultsOf(events, seal, [])).toMatchObject([{ code: 'unknown_signer' }]);
  });

  it('passes on the command line, also with CRLF, a BOM and blank lines', async () => {
    const windows = (content) => saved(`\ufeff${content.replaceAll('\n', '\r\n\r\n')}`);
    const [clean, resaved] = await Promise.all([
      cli(['audit', 'verify', saved(text), '--seal', saved(seal), '--key', saved(keys)]),
      cli([
        'audit',
        'verify',
        windows(text),
        '--seal',
        windows(JSON.stringify(seal, null, 2)),
        '--key',
        windows(keys.items[0].publicKey),
      ]),
    ]);
    expect(clean).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`The first ${seal.events} are those`),
    });
    expect(resaved).toEqual(clean);
  });

  it('fails on the command line with the place, and lets no text drive the terminal', async () => {
    own[1].type = '\u001b[2JInnocent';
    const file = saved(linesOf(events).join('\n'));
    const [verified, replayed, noSeal, noFile] = await Promise.all([
      cli(['audit', 'verify', file]),
      cli(['audit', 'replay', file]),
      cli(['audit', 'verify', file, '--seal', saved(keys)]),
      cli(['audit', 'verify', `${file}.absent`]),
    ]);
    const place = `line ${own[1].sequence}: changed: \\u001b[2JInnocent at revision 1 of ${stream}`;
    expect(verified).toMatchObject({ status: 1, stdout: expect.stringContaining(place) });
    expect(replayed).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(place) });
    expect(noSeal).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Cannot read .* as a seal: /) });
    expect(noFile).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^Cannot read .* as an export or a proof: no such file or directory/),
    });
  });

  it.each([[[]], [['id,time']], [['{"sequence":1e999}']]])('does not pass %j', async (lines) => {
    expect(await verifyExport(lines)).toMatchObject({ ok: false, faults: [{ code: 'unreadable' }] });
  });
});

describe('a partial export', () => {
  it.each(['verify', 'replay'])('fails %s, unless it is allowed, and then gets a warning', async (command) => {
    const cutShort = linesOf(eventsOf(text).slice(0, -1)).join('\n');
    const run = (content, ...flags) => cli(['audit', command, saved(content), ...flags]);
    expect(await run(text)).toMatchObject({ status: 0, stderr: '' });
    for (const partial of [cutShort, await admin.read('audit/export?type=AgentCreated')]) {
      const [refused, allowed] = await Promise.all([run(partial), run(partial, '--allow-partial')]);
      expect([refused.status, refused.stdout + refused.stderr]).toEqual([
        1,
        expect.stringContaining('partial: The export was filtered'),
      ]);
      expect(allowed).toMatchObject({
        status: 0,
        stderr: expect.stringContaining('this export is partial'),
      });
    }
  });

  it("has all of one agent's events, its guardrails included, as its trail does", async () => {
    const owner = await muster.workspace();
    const [agent, other] = [await owner.createAgent(), await owner.createAgent()];
    for (const { id } of [other, agent]) await ok(owner.put(`guardrails/agent/${id}/gitPush`, { decision: 'deny' }));
    await ok(owner.put(`guardrails/space/${agent.id}/gitPush`, { decision: 'deny' }));
    await ok(owner.delete(`guardrails/agent/${agent.id}/gitPush`));

    const trail = ['AgentCreated', 'GuardrailSet', 'GuardrailRemoved'];
    expect(await owner.history(`agentId=${agent.id}`)).toEqual(trail);
    expect((await owner.read(`audit/export?format=csv&agentId=${agent.id}`)).match(/"(Agent|Guardrail)\w+"/g)).toEqual(
      trail.map((type) => `"${type}"`),
    );
    const exported = await owner.read(`audit/export?agentId=${agent.id}`);
    expect(
      eventsOf(exported)
        .map(({ type }) => type)
        .filter((type) => trail.includes(type)),
    ).toEqual(trail);
    expect(await verifyExport(exported.split('\n'), { allowPartial: true })).toMatchObject({
      ok: true,
      isWhole: false,
    });
  });

  it('does not pass for whole by ending on the record of an earlier export', async () => {
    const owner = await muster.workspace();
    await owner.read('audit/export', { 'x-correlation-id': 'first' });
    const lines = (await owner.read('audit/export?correlationId=first')).split('\n');
    expect(await verifyExport(lines)).toMatchObject({
      ok: false,
      isWhole: false,
      faults: [{ code: 'partial' }],
    });
  });
});

describe('on the server', () => {
  it('keeps its seals, and verifies by the newest or by one that is given', async () => {
    expect(await admin.read(`audit/seals/${seal.id}`)).toEqual(seal);
    const newest = await ok(admin.post('audit/seals'));
    expect((await admin.list('audit/seals', 1)).map(({ id }) => id)).toEqual([newest.id, seal.id]);
    expect(await ok(admin.post('audit/verify'))).toMatchObject({ ok: true, seal: { id: newest.id } });
    expect(await ok(admin.post('audit/verify', { seal }))).toMatchObject({ ok: true, seal: { id: seal.id } });
    expect(await (await muster.workspace()).post('audit/verify', { seal })).toMatchObject(badField('seal.workspaceId'));
  });

  describe('with an embedded log', () => {
    let source, target, owner, agent, kept;

    beforeEach(async () => {
      source = await new TestMuster(newInstallation({ EVENTSTORE_URL: undefined })).start();
      owner = await source.workspace();
      agent = await owner.createAgent({ title: 'Honest' });
      await ok(owner.post(`agents/${agent.id}/pause`));
      kept = await ok(owner.post('audit/seals'));
      // Only the index can name what a root shows to be gone.
      await untilQuiet(source.url);
    });
    afterEach(() => Promise.all([source.stop(), target?.stop()]));

    it('finds what was done to the log itself, whatever the read models say', async () => {
      const db = new Database(source.platform.folder.eventsFile);
      db.exec(`UPDATE events SET data = replace(data, 'Honest', 'Forged') WHERE type = 'AgentCreated';
               DELETE FROM events WHERE type = 'AgentPaused'`);
      db.close();
      const stream = `agent-${owner.workspaceId}:${agent.id}`;
      expect(await ok(owner.post('audit/verify'))).toMatchObject({
        ok: false,
        faults: [
          { code: 'changed', stream, revision: 0 },
          { code: 'cut', stream, revision: 1 },
        ],
      });
      expect(await owner.post('audit/seals')).toMatchObject(refusal(409, 'history_broken'));
    });

    const cutOff = () =>
      new Database(source.platform.folder.eventsFile).exec("DELETE FROM events WHERE type = 'AgentPaused'").close();

    it('seals nothing over a loss, and names it', async () => {
      cutOff();
      const { status, body } = await owner.post('audit/seals');
      expect([status, body.detail]).toEqual([
        409,
        expect.stringContaining(`1 of them are gone. agent-${owner.workspaceId}:${agent.id} has lost the event`),
      ]);
    });

    it('checks every seal, also where a later one was made over the loss', async () => {
      cutOff();
      // As someone who has the master key could.
      const hashes = eventsOf(await owner.read('audit/export')).map(({ metadata }) => metadata.hash);
      const { id, workspaceId, time, position } = { ...kept, id: 'later' };
      const { keyring, streams } = source.platform;
      const later = withSignature(
        { id, workspaceId, time, position, events: hashes.length, root: rootOfLeaves(hashes) },
        keyring,
      );
      const origin = { actor: agent.createdBy, correlationId: 'c', causationId: 'c' };
      await streams.record(sealStream, { workspaceId }, origin, { type: 'SealIssued', data: later });

      const found = { ok: false, faults: expect.arrayContaining([expect.objectContaining({ code: 'cut' })]) };
      expect(await ok(owner.post('audit/verify'))).toMatchObject({ ...found, seal: { id: later.id } });
      expect(await verifyExport((await owner.read('audit/export')).split('\n'), { seal: later })).toMatchObject(found);
    });

    it('passes after a key rotation and a move between stores', async () => {
      target = await moved(source, { MUSTER_KEYS: `${newKey()},${source.env.MUSTER_KEYS}` });
      const there = owner.at(target.url);

      const { items } = await there.read('audit/keys');
      expect(items.map(({ id }) => id)).toEqual([(await ok(there.post('audit/seals'))).keyId, kept.keyId]);
      expect(await ok(there.post('audit/verify', { seal: kept }))).toMatchObject({ ok: true });
      const lines = (await there.read('audit/export')).split('\n');
      expect(await verifyExport(lines, { seal: kept, trustedKeys: [items[1].publicKey] })).toMatchObject({
        ok: true,
      });
    });
  });
});
