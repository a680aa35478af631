import { EVENT_TYPES } from '@muster/client';
import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { backUpLog, EventReader, restoreLog } from '@muster/event-store';
import { FeedReader } from '@muster/feed';
import fc from 'fast-check';
import { RegistryCopy } from '../../examples/registry-copy.mjs';
import { badField, ok, refusal } from '../support/api';
import { listen, readFeed, typesOf } from '../support/feed';
import { SEEDED } from '../support/given';
import { moved } from '../support/move';
import { TestMuster, useMuster } from '../support/muster';
import { environment, MusterProcess, Process } from '../support/process';
import { byId, randomHistory, registryOf } from '../support/random-history';
import { eventually, newInstallation, scratchFolder, times, tokenFor } from '../support/services';

const muster = useMuster();
let admin, subscriber;

beforeEach(async () => {
  admin = await muster.workspace();
  subscriber = await admin.member('subscriber');
});

function copyFrom(events, items) {
  const copy = new RegistryCopy(items);
  for (const event of events) copy.apply(event);
  return byId(copy.agents.values());
}

const openStream = (api, query = '') => fetch(`${api.url}/v1/events/stream?${query}`, { headers: api.headers });

it('gives a subscriber that is cut off at random, while two processes write, every event once and in order', async () => {
  const writers = await Promise.all(times(2, () => MusterProcess.start({ ...muster.env, PORT: '0' })));
  const urls = writers.map(({ url }) => url);
  const reader = await admin.member(['subscriber', 'runner']);
  const patience = fc.sample(fc.integer({ min: 1, max: 9 }), { ...SEEDED, numRuns: 1000 });
  const [received, snapshots] = [[], []];
  let [source, connections] = [undefined, 0];
  (function connect(after) {
    let left = patience[connections];
    source = listen(reader.at(urls[connections++ % 2]), after ? `after=${after}` : '', (event, id) => {
      if (left === 0) return;
      received.push(event);
      if (--left > 0) return;
      source.close();
      connect(id);
    });
  })();

  try {
    await Promise.all(
      urls.map(async (url, index) => {
        for (const [at, step] of (await randomHistory(admin, 100, SEEDED.seed + index)).entries()) {
          await step(admin.at(url));
          if (at % 10 === 0) snapshots.push(await reader.at(url).read('/v1/events/snapshot'));
        }
      }),
    );
    await eventually(async () => {
      expect(received).toEqual(await readFeed(reader));
      expect(copyFrom(received)).toEqual(await registryOf(reader));
    }, 10_000);
  } finally {
    source.close();
    await Promise.all(writers.map((writer) => writer.kill()));
  }
  expect(connections).toBeGreaterThan(10);
  expect(typesOf(received)).toEqual(expect.arrayContaining(['AgentHidden', 'AgentRevealed', 'BudgetHardStopped']));

  // The creator sees every agent, so its feed can be held to the log itself.
  const logged = (await muster.events()).filter(
    ({ type, metadata }) => metadata.workspaceId === admin.workspaceId && EVENT_TYPES.feed.includes(type),
  );
  const all = await readFeed(admin);
  expect(all.map(({ id }) => id)).toEqual(logged.map(({ id }) => id));
  for (const { items, cursor } of snapshots) {
    expect(byId(items)).toEqual(copyFrom(received.filter((event) => event.cursor <= cursor)));
  }
}, 120_000);

describe('the paged feed', () => {
  it('filters, skips the past, and always gives a cursor to go on from', async () => {
    const [first, second] = [await admin.createAgent(), await admin.createAgent()];
    const { items, nextCursor: after } = await subscriber.read('/v1/events?after=now');
    expect(items).toEqual([]);
    await (await muster.workspace()).createAgent();
    await admin.asAgent(first);
    await ok(admin.post(`agents/${second.id}/pause`));

    expect(typesOf(await readFeed(subscriber, { after }))).toEqual(['AgentPaused']);
    expect(typesOf(await readFeed(subscriber, { agentId: `@${first.name}`, limit: 1 }))).toEqual(['AgentCreated']);
    expect(await readFeed(subscriber, { types: 'AgentPaused,RunLogged' })).toMatchObject([{ subject: second.id }]);
    expect(await subscriber.get('/v1/events?types=AgentTokenIssued')).toMatchObject(badField('types'));
  });

  it('shows nothing of an agent while it is private, and all of it when it is revealed', async () => {
    const agent = await admin.createAgent({ monthlyBudgetCents: 1 });
    const patch = (fields) => ok(admin.patch(`agents/${agent.id}`, fields));
    await patch({ visibility: 'private', persona: 'Unseen.' });
    await admin.report(agent, 'r1', { costCents: 5 });
    await patch({ persona: 'Final.' });
    expect((await subscriber.read('/v1/events/snapshot')).items).toEqual([]);
    const revealed = await patch({ visibility: 'workspace' });
    await patch({ monthlyBudgetCents: 0 });

    const events = await readFeed(subscriber);
    expect(typesOf(events)).toEqual([
      'AgentCreated',
      'AgentHidden',
      'AgentRevealed',
      'ProfileEdited',
      'BudgetStopLifted',
    ]);
    expect(events[2].data.agent).toEqual({ ...revealed, pausedBy: ['budget'] });
    expect(JSON.stringify(events)).not.toContain('Unseen');
    expect(typesOf(await readFeed(admin))).toContain('RunLogged');
  });

  it('does not replay the stream of an agent that was never private, until it is hidden', async () => {
    const [shared, hidden] = [await admin.createAgent(), await admin.createAgent({ visibility: 'private' })];
    await admin.report(hidden, 'unseen');
    await ok(admin.patch(`agents/${hidden.id}`, { visibility: 'workspace' }));
    await admin.report(shared, 'seen');
    const replay = jest.spyOn(EventReader.prototype, 'replay');
    try {
      const before = await readFeed(subscriber);
      expect(typesOf(before)).toEqual(['AgentCreated', 'AgentRevealed', 'RunLogged']);
      expect(replay.mock.calls.filter(([, { agentId }]) => agentId === shared.id)).toEqual([]);

      await ok(admin.patch(`agents/${shared.id}`, { visibility: 'private' }));
      await admin.report(shared, 'unseen');
      expect(await readFeed(subscriber)).toEqual([...before, expect.anything()]);
      expect(typesOf(await readFeed(subscriber)).at(-1)).toBe('AgentHidden');
    } finally {
      replay.mockRestore();
    }
  });

  it('tells of labels, skills and that there is a mail password, and nothing of the password', async () => {
    const agent = await admin.createAgent({ mail: { imapHost: 'a.test', password: 'hunter2-secret' } });
    expect(copyFrom(await readFeed(subscriber))).toEqual(await registryOf(admin));
    expect((await subscriber.read('/v1/events/snapshot')).items).toEqual([agent]);
    await ok(admin.patch(`agents/${agent.id}`, { mail: { imapHost: 'b.test' } }));
    await ok(admin.put(`agents/${agent.id}/labels/canary`, { version: 1 }));
    await ok(admin.delete(`agents/${agent.id}/labels/canary`));
    await ok(admin.post('skills', { content: '---\nname: git\ndescription: Git.\n---\nCommit.' }));
    await ok(admin.delete('skills/git'));

    const events = await readFeed(subscriber);
    expect(typesOf(events).slice(-5)).toEqual([
      'MailPasswordCleared',
      'LabelSet',
      'LabelRemoved',
      'SkillSaved',
      'SkillDeleted',
    ]);
    expect(copyFrom(events)).toEqual(await registryOf(admin));
    expect(JSON.stringify(events)).not.toMatch(/hunter2|secretId/);
  });

  it.each(['', 'nonsense', `abcdefabcdef.${'f'.repeat(32)}.${'0'.repeat(36)}`])(
    'refuses the cursor "%s"',
    async (cursor) => {
      expect(await subscriber.get(`/v1/events?after=${cursor}`)).toMatchObject(refusal(400, 'invalid_cursor'));
      expect(await subscriber.get('/v1/events/stream', { 'last-event-id': `${cursor}!` })).toMatchObject(
        badField('Last-Event-ID'),
      );
    },
  );

  it('refuses a cursor from a tail that a restore lost, and one from another store', async () => {
    let own = await new TestMuster(newInstallation({ EVENTSTORE_URL: undefined })).start();
    try {
      const owner = await own.workspace();
      const [{ eventsFile }, backup] = [own.platform.folder, join(scratchFolder(), 'backup')];
      await owner.createAgent();
      backUpLog(eventsFile, backup);
      await owner.createAgent();
      const [kept, lost] = await readFeed(owner);
      await own.stop();
      restoreLog(backup, eventsFile, new Date());
      await own.start();
      const since = [await owner.createAgent(), await owner.createAgent()];

      expect(await owner.get(`/v1/events?after=${lost.cursor}`)).toMatchObject(refusal(400, 'lost_cursor'));
      expect(await readFeed(owner, { after: kept.cursor })).toMatchObject(since.map(({ id }) => ({ subject: id })));
      own = await moved(own);
      expect(await owner.at(own.url).get(`/v1/events?after=${kept.cursor}`)).toMatchObject(
        refusal(400, 'foreign_cursor'),
      );
    } finally {
      await own.stop();
    }
  });
});

describe('a stream', () => {
  it('ends when its member is removed, before the next event', async () => {
    const stream = await openStream(subscriber);
    await ok(admin.delete(`workspaces/${admin.workspaceId}/members/${subscriber.subject}`));
    await admin.createAgent();
    expect(await stream.text()).not.toContain('AgentCreated');
  });

  it('ends when its token expires', async () => {
    const brief = subscriber.bearing(await tokenFor(subscriber.subject, { exp: Math.floor(Date.now() / 1000) + 2 }));
    const stream = await openStream(brief);
    expect(stream.status).toBe(200);
    await stream.text();
    expect((await brief.get('/v1/events')).status).toBe(401);
  });

  it('ends cleanly at shutdown, and EventSource resumes it by itself', async () => {
    const received = [];
    const source = listen(subscriber, '', ({ subject, type }) => received.push(subject ?? type));
    try {
      const [stream, first] = [await openStream(subscriber), await admin.createAgent()];
      await eventually(() => expect(received).toEqual([first.id]));
      await Promise.all([stream.text(), muster.restart()]);
      const second = await eventually(() => admin.createAgent());
      await eventually(() => expect(received).toEqual([first.id, 'SealIssued', second.id]));
    } finally {
      source.close();
    }
  });

  it('reads no further ahead than a stalled reader takes, and still lets go of it', async () => {
    const agent = await admin.createAgent();
    const edits = 120;
    for (const persona of times(edits, (n) => `${n}`.padEnd(250_000, '.')))
      await ok(admin.patch(`agents/${agent.id}`, { persona }));
    const read = jest.spyOn(muster.running.app.get(FeedReader), 'read');
    const [stalled] = await once(get(`${muster.url}/v1/events/stream`, { headers: subscriber.headers }), 'response');
    stalled.on('error', () => {});
    // A second reader gets through everything meanwhile.
    expect((await admin.read('/v1/events/stream', { prefer: 'wait=0' })).match(/^data: /gm)).toHaveLength(edits + 1);

    const itsReads = read.mock.results.filter((_, at) => read.mock.calls[at][0].viewer === subscriber.subject);
    const batches = await Promise.all(itsReads.map(({ value }) => value));
    read.mockRestore();
    expect(batches.flatMap(({ items }) => items).length).toBeLessThan(edits / 2);
    await ok(admin.delete(`workspaces/${admin.workspaceId}/members/${subscriber.subject}`));
    const server = muster.running.app.getHttpServer();
    await eventually(async () => {
      server.closeIdleConnections();
      expect(await new Promise((done) => server.getConnections((_, count) => done(count)))).toBe(0);
    });
    stalled.destroy();
  });
});

it('runs the example subscriber', async () => {
  await eventually(() => admin.createAgent({ name: 'scout' }));
  const MUSTER_TOKEN = await tokenFor(subscriber.subject);
  const example = new Process(process.execPath, ['examples/subscriber.mjs'], {
    env: environment({ MUSTER_URL: muster.url, MUSTER_TOKEN }),
  });
  await example.says(/Starting with 1 agents/);
  await ok(admin.post('agents/@scout/pause'));
  await example.says(/AgentPaused: scout is paused, at version 1/);
  await example.kill();
});
