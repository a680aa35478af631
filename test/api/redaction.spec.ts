import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { verifyExport, verifyProof } from '@muster/audit';
import { eventHash, Keyring, withFieldsMasked } from '@muster/event-store';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { withSignature } from '../../libs/consumers/audit/src/seals/signatures';
import { fileOf } from '../compatibility/releases';
import { Api, ok, refusal } from '../support/api';
import { githubToken } from '../support/credentials';
import { readFeed } from '../support/feed';
import { SEEDED } from '../support/given';
import { importInto, markdown } from '../support/imports';
import { eventsIn, readModelsIn } from '../support/inspect';
import { TestMuster, useMuster } from '../support/muster';
import { cli } from '../support/process';
import { receiver } from '../support/receiver';
import { eventually, newKey, OPERATOR, times, tokenFor } from '../support/services';
import { shellOf } from '../support/shell';
import { EmbeddedStore, ServerUnderTest } from '../support/stores';

const KEY = githubToken();
const PERSON = 'Zoë Quartermaine';
const TRACES = new RegExp(`${KEY.slice(4)}|Quartermaine`, 'i');

const redact = (api, text, more) => api.post('audit/redactions', { text, reason: 'Pasted by mistake', ...more });
const linesOf = async (api) => (await api.read('audit/export')).trim().split('\n');

/** Puts the key and the person's name in every kind of place that holds text. Returns the values of path parts. */
async function spread(admin) {
  await admin.member('admin', { subject: 'zoe' });
  const zoe = admin.bearing(await tokenFor('zoe', { name: PERSON }));
  const allowSecrets = true;
  const texts = {
    persona: `Use ${KEY}.`,
    description: `Ask ${PERSON}`,
    metadata: { owner: PERSON },
    selfEdit: { enabled: true },
  };
  const { id } = await ok(
    zoe.post('agents', { name: 'ann', title: 'Ann', ...texts, allowSecrets }, { 'idempotency-key': 'k' }),
  );
  await ok(zoe.patch('agents/@ann', { mail: { password: 'hunter2' } }));
  // Enough versions and reports for snapshots.
  for (let edit = 0; edit < 20; edit++) await ok(zoe.patch('agents/@ann', { title: `Ann ${edit}` }));
  const files = {
    'bob/AGENTS.md': markdown(`description: By ${PERSON}\nskills: deploy`, `Bob has ${KEY}`),
    'deploy/SKILL.md': markdown('description: Deploys', `With ${KEY}`),
    'deploy/go.sh': `TOKEN=${KEY}\n`,
  };
  await importInto(zoe, files, { source: 'repository', allowSecrets });
  await ok(zoe.put('agents/@bob/labels/production', { version: 1 }));
  await ok(zoe.patch('skills/deploy', { description: 'Deploys it' }));
  await admin.read('/v1/agents/@bob/prompt?label=production');
  const { id: runId } = await ok(zoe.post(`/v1/agents/${id}/runs`, {}));
  for (let report = 1; report < 20; report++)
    await zoe.report({ id }, runId, { costCents: report, error: `${PERSON} failed`, tags: { user: PERSON } });
  const proposal = await ok(zoe.post(`/v1/agents/${id}/self-edits`, { reason: `For ${PERSON}`, persona: 'Clean.' }));
  await ok(zoe.delete(`agents/${(await ok(zoe.post('agents/@ann/clone', { name: 'gone', allowSecrets }))).id}`));
  const [{ sha256 }] = (await admin.read('skills/deploy')).files;
  const eventId = (await admin.list('audit?type=AgentCreated')).at(-1).id;
  return {
    id,
    runId,
    sha256,
    eventId,
    n: 1,
    slug: 'deploy',
    pid: proposal.id,
    proposalId: proposal.id,
    ws: admin.workspaceId,
  };
}

/** The routes whose answers hold a trace, among every GET that these parts can fill. */
async function routesShowing(admin, parts) {
  const { paths } = await admin.read('/openapi.json');
  const now = new Date().toISOString();
  const routes = Object.keys(paths).filter(
    (path) => paths[path].get && /^\/v1\//.test(path) && !/stream|mail-password/.test(path),
  );
  const asked = [
    ...[parts.id, '@bob'].flatMap((id) =>
      routes.map((path) => path.replace(/{(\w+)}/g, (_, name) => ({ ...parts, id })[name] ?? 'absent')),
    ),
    ...[
      'audit?limit=500',
      'audit/export?format=csv',
      '/v1/events?limit=500',
      'agents?includeDeleted=true',
      'spend?groupBy=tag:user',
    ],
    ...[`agents?asOf=${now}`, '/v1/agents/@bob/prompt?label=production'],
  ];
  const showing = [];
  for (const path of new Set(asked)) {
    const { status, body } = await admin.get(path);

    if (status >= 500) throw new Error(`${path} answered ${status}`);
    if (TRACES.test(JSON.stringify(body) + (body.encoding ? Buffer.from(body.content, 'base64') : '')))
      showing.push(path);
  }
  if ((await admin.list('agents?q=quartermaine')).length > 0) showing.push('search');
  return showing;
}

function filesHolding(folder, pattern = TRACES) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile() && pattern.test(readFileSync(path, 'latin1')));
}

describe.each([EmbeddedStore, ServerUnderTest])('on $title', (Store) => {
  it('no route and, after a purge, no byte holds a redacted text, and the seal from before verifies', async () => {
    const stores = [await new Store().start()];
    const isEmbedded = Store === EmbeddedStore;
    // With the embedded log, MongoDB's files are in the data folder too.
    const settings = {
      ...stores[0].settings,
      MUSTER_WEBHOOK_ALLOW: '127.0.0.1',
      ...(isEmbedded && { MONGODB_URL: undefined }),
    };
    const muster = await new TestMuster(settings).start();
    try {
      const admin = await muster.workspace();
      const parts = await spread(admin);
      const seal = await ok(admin.post('audit/seals'));
      const down = await receiver(500);
      const webhook = await ok(admin.post('webhooks', { url: down.url }));
      await ok(admin.post(`webhooks/${webhook.id}/replay`, { after: 'start' }));
      await eventually(() => expect(down.requests.length).toBeGreaterThan(0));
      expect((await routesShowing(admin, parts)).length).toBeGreaterThan(20);

      const zoe = admin.bearing(await tokenFor('zoe', { name: PERSON }));
      for (const text of [KEY, PERSON]) expect((await redact(zoe, text)).status).toBe(201);
      const expectForgotten = async () => {
        expect(await routesShowing(admin, parts)).toEqual([]);
        expect(await admin.read('agents/@ann')).toMatchObject({
          persona: 'Use [redacted].',
          createdBy: { id: 'zoe', name: '[redacted]' },
        });
        expect(JSON.stringify(await muster.platform.db.collection('snapshots').find().toArray())).not.toMatch(TRACES);
        const verified = { ok: true, redactions: times(2, () => ({ by: 'zoe', reason: 'Pasted by mistake' })) };
        expect(await ok(admin.post('audit/verify', { seal }))).toMatchObject(verified);
        expect(await verifyExport(await linesOf(admin), { seal })).toMatchObject(verified);
        expect(verifyProof(await admin.read(`audit/proofs/${parts.eventId}?seal=${seal.id}`), { seal })).toMatchObject(
          verified,
        );
      };
      await expectForgotten();
      down.status = 204;
      await eventually(() => expect(down.taken.map(({ type }) => type)).toContain('TextRedacted'), 60_000);
      expect(JSON.stringify(down.taken)).not.toMatch(TRACES);
      await muster.restart();
      await expectForgotten();

      if (isEmbedded)
        expect(await cli(['log', 'purge'], muster.env)).toMatchObject({
          status: 1,
          stderr: expect.stringContaining('Stop it'),
        });
      await muster.stop();
      expect(JSON.stringify(await eventsIn(stores[0]))).toMatch(TRACES);
      if (!isEmbedded) stores.push(await new Store().start());
      const { EVENTSTORE_URL, EVENTSTORE_STREAM_PREFIX } = stores.at(-1).settings;
      const target = isEmbedded ? [] : ['--to', EVENTSTORE_URL, '--stream-prefix', EVENTSTORE_STREAM_PREFIX];
      expect(await cli(['log', 'purge', ...target], muster.env)).toMatchObject({ status: 0 });
      await muster.start({ EVENTSTORE_URL, EVENTSTORE_STREAM_PREFIX });
      await expectForgotten();
      if (!isEmbedded) expect(JSON.stringify(await readModelsIn(muster.env.MONGODB_URL))).not.toMatch(TRACES);
      await muster.stop();
      expect(JSON.stringify(await eventsIn(stores.at(-1)))).not.toMatch(TRACES);
      expect(
        [muster.env.MUSTER_DATA_DIR, stores.at(-1).folder ?? []].flat().flatMap((folder) => filesHolding(folder)),
      ).toEqual([]);
    } finally {
      await muster.stop();
      await Promise.all(stores.map((store) => store.stop()));
    }
  }, 300_000);
});

it('redacts and purges what 0.1.0 stored, whose seal still verifies', async () => {
  const [store, kept] = [new EmbeddedStore(), JSON.parse(fileOf('0.1.0', 'answers.json'))];
  new Database(store.file).exec(fileOf('0.1.0', 'events.sql')).close();
  const muster = await new TestMuster({ ...store.settings, MUSTER_KEYS: fileOf('0.1.0', 'keys').trim() }).start();
  try {
    const admin = new Api(muster.url, { 'x-workspace-id': kept.workspaceId }).bearing(await tokenFor(OPERATOR));
    expect((await ok(redact(admin, 'Commits work.'))).events).toBeGreaterThan(1);
    await muster.stop();
    expect(await cli(['log', 'purge'], muster.env)).toMatchObject({ status: 0 });
    await muster.start();
    expect(filesHolding(muster.env.MUSTER_DATA_DIR, /Commits work/)).toEqual([]);
    expect(await verifyExport(await linesOf(admin), { seal: kept.seal })).toMatchObject({
      ok: true,
      redactions: [{ by: OPERATOR }],
    });
  } finally {
    await muster.stop();
  }
});

describe('a redaction', () => {
  const muster = useMuster();
  let admin;
  beforeEach(async () => {
    admin = await muster.workspace();
    await admin.createAgent({ name: 'ann', persona: `Ask ${PERSON}.` });
  });

  it('changes nothing in a dry run, for an identifier, or in another workspace', async () => {
    const other = await muster.workspace();
    await other.createAgent({ name: 'ann', persona: `Ask ${PERSON}.` });
    const history = await admin.history();
    expect(await ok(redact(admin, PERSON, { dryRun: true }))).toMatchObject({
      id: null,
      events: 2,
      places: [{ fields: ['data.append.events.0.data.definition.persona'] }, { fields: ['data.definition.persona'] }],
    });
    const refused = await redact(admin, 'ann');
    expect(refused).toMatchObject(refusal(409, 'not_redactable'));
    expect(refused.body.errors).toContainEqual({
      path: 'data.definition.name',
      message: expect.stringContaining('AgentCreated'),
    });
    expect(await admin.history()).toEqual(history);

    expect(await shellOf(admin).piping(`${PERSON}\n`).text('audit redact --reason', `${PERSON} asked`)).toContain(
      'Masked the text in 2 events',
    );
    expect(await admin.list('audit/redactions')).toMatchObject([{ reason: '[redacted] asked', events: 2 }]);
    expect(await readFeed(admin, { types: 'TextRedacted' })).toMatchObject([{ data: { eventIds: { length: 2 } } }]);
    expect((await other.read('agents/@ann')).persona).toContain(PERSON);
  });

  it('reaches a second process, its caches and what it writes next', async () => {
    const second = await new TestMuster({ ...muster.env, PORT: '0' }).start();
    try {
      const there = admin.at(second.url);
      await there.read('/v1/agents/@ann/prompt');
      await ok(redact(admin, PERSON));
      await ok(there.post('agents/@ann/clone', { name: 'twin' }));
      expect(
        JSON.stringify([await there.read('/v1/agents/@ann/prompt'), await there.list('audit'), await linesOf(there)]),
      ).not.toMatch(TRACES);
    } finally {
      await second.stop();
    }
  });

  it('stays good after its key is dropped, once a newer key has sealed it', async () => {
    await ok(redact(admin, PERSON));
    const [old, key] = [muster.env.MUSTER_KEYS, newKey()];
    await muster.restart({ MUSTER_KEYS: `${key},${old}` });
    await ok(admin.post('audit/seals'));
    await muster.restart({ MUSTER_KEYS: key });
    expect(await ok(admin.post('audit/verify'))).toMatchObject({ ok: true, redactions: [{}] });
  });

  it('hides no change, drop, reordering or false redaction in an export', async () => {
    for (let edit = 0; edit < 12; edit++) await admin.createAgent({ persona: `Text ${edit} for ${PERSON}` });
    await ok(redact(admin, PERSON));
    const seal = await ok(admin.post('audit/seals'));
    const honest = await linesOf(admin);
    const strangersKeys = new Keyring([Buffer.from(newKey(), 'base64')]);
    const rechain = (events) => {
      const ends = new Map();
      for (const event of events) {
        const end = ends.get(event.stream);
        const [revision, previousHash] = end ? [end.revision + 1, end.metadata.hash] : [0, null];
        if (event.isForged || revision !== event.revision || previousHash !== event.metadata.previousHash) {
          Object.assign(event, { revision }).metadata.previousHash = previousHash;
          event.metadata.hash = eventHash(event);
        }
        ends.set(event.stream, event);
      }
    };
    const falselyMasked = (events, at) => {
      const fields = [{ path: ['metadata', 'actor', 'name'], ranges: [[0, 2]] }];
      const [{ id: eventId, stream, revision, metadata }, unmaskedHash] = [events[at], eventHash(events[at])];
      events[at] = withFieldsMasked(events[at], fields);
      return {
        eventId,
        stream,
        revision,
        hash: metadata.hash,
        unmaskedHash,
        maskedHash: eventHash(events[at]),
        fields,
      };
    };
    const appendRedaction = (events, change) => {
      const real = events.find(({ type }) => type === 'TextRedacted');
      events.splice(-1, 0, { ...structuredClone(real), id: 'forged', data: change(real.data), isForged: true });
      rechain(events);
    };
    const TAMPERINGS = {
      change: (events, at) => (Object.assign(events[at], { isForged: true }).metadata.actor.id += '!'),
      drop: (events, at) => events.splice(at, 1),
      reorder: (events, at, other) => events.splice(other, 0, ...events.splice(at, 1)),
      'mask with no redaction': falselyMasked,
      'add a mask to a real redaction': (events, at) => {
        const mask = falselyMasked(events, at);
        appendRedaction(events, (real) => ({ ...real, masks: [mask] }));
      },
      'sign a redaction with another key': (events, at) => {
        const masks = [falselyMasked(events, at)];
        appendRedaction(events, ({ id, workspaceId, time, by, reason }) =>
          withSignature({ id, workspaceId, time, by, reason, masks }, strangersKeys),
        );
      },
    };
    const place = fc.nat(seal.events - 1);
    const tamperings = fc.asyncProperty(
      fc.constantFrom(...Object.keys(TAMPERINGS)),
      place,
      place,
      fc.boolean(),
      fc.boolean(),
      async (name, at, other, coversUp, dropsSeals) => {
        fc.pre(at !== other);
        let events = honest.map(JSON.parse);
        TAMPERINGS[name](events, at, other);
        if (dropsSeals) events = events.filter(({ data }) => data.id !== seal.id);
        if (coversUp) rechain(events);
        const lines = events.map((event, index) =>
          JSON.stringify({ ...event, isForged: undefined, sequence: index + 1 }),
        );
        expect((await verifyExport(lines, { seal })).ok).toBe(false);
      },
    );
    expect(await verifyExport(honest, { seal })).toMatchObject({ ok: true });
    await fc.assert(tamperings, { ...SEEDED, numRuns: 300 });
  });
});
