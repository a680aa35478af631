import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { ok } from '../support/api';
import { eventually, tokenFor } from '../support/services';
import { answerWith, cutAfter, loseReply, passWith, stallAfter, useProxiedClient } from './proxy';

const rig = useProxiedClient();
const namesOf = (events) => events.map(({ data }) => data.definition.name);
const create = (name) => rig.admin.createAgent({ name, persona: '호기심 '.repeat(100) });

let stop;
beforeEach(() => (stop = new AbortController()));
afterEach(() => stop.abort());

function follow(filter, client = rig.client) {
  const follower = { events: [], interruptions: [], connections: 0 };
  const options = {
    signal: stop.signal,
    onConnect: () => follower.connections++,
    onInterruption: (cause) => follower.interruptions.push(cause),
  };
  follower.ended = (async () => {
    for await (const event of client.events(filter, options)) follower.events.push(event);
  })();
  follower.has = (count) => eventually(() => expect(follower.events.length).toBeGreaterThanOrEqual(count));
  follower.connected = () => eventually(() => expect(follower.connections).toBeGreaterThan(0));
  return follower;
}

it('gives each event once and in order, wherever the stream is cut', async () => {
  for (let index = 0; index < 8; index++) await create(`early-${index}`);
  rig.proxy.faults = [cutAfter(300), cutAfter(4_001), answerWith(503), loseReply, cutAfter(7_002)];
  const follower = follow();
  await follower.has(8);
  rig.proxy.cut();
  await create('late');
  await follower.has(9);
  expect(follower.events).toEqual((await rig.admin.read('/v1/events')).items);
  expect(follower.interruptions).toHaveLength(6);
});

it('keeps its first `now` when the stream breaks before any event, and keeps its filter', async () => {
  await create('before');
  const missed = async (reply) => {
    await ok(rig.admin.post(`agents/${(await create('between')).id}/pause`));
    reply.destroy();
  };
  rig.proxy.faults = [cutAfter(5), passWith({}), missed];
  const follower = follow({ after: 'now', types: ['AgentCreated'] });
  await follower.has(1);
  await create('after');
  await follower.has(2);
  expect(namesOf(follower.events)).toEqual(['between', 'after']);
});

it('starts after a cursor, and goes on through a restart of Muster', async () => {
  await create('before');
  const follower = follow({ after: (await rig.client.getSnapshot()).cursor });
  await follower.connected();
  await rig.muster.restart();
  await eventually(() => create('after'));
  await eventually(() => expect(follower.events.at(-1).type).toBe('AgentCreated'));
  expect(follower.events).toMatchObject([{ type: 'SealIssued' }, { data: { definition: { name: 'after' } } }]);
  expect(follower.interruptions[0].cause.message).toBe('The server ended the stream.');
});

it('connects again when a stream has been silent for 45 s', async () => {
  await create('scout');
  const timers = jest.spyOn(globalThis, 'setTimeout');
  rig.proxy.faults = [stallAfter(1)];
  const follower = follow();
  const [watchdog] = await eventually(() => timers.mock.calls.find(([, ms]) => ms === 45_000) ?? Promise.reject());
  timers.mockRestore();
  await collectGarbage();
  watchdog();
  await follower.has(1);
  expect([follower.connections, follower.interruptions.length]).toEqual([2, 1]);
});

describe('ends with the refusal', () => {
  it('of a bad cursor', async () => {
    await expect(follow({ after: 'yesterday' }).ended).rejects.toMatchObject({ code: 'invalid_cursor' });
    expect(rig.proxy.requests).toHaveLength(1);
  });

  it('of a member who is removed while listening', async () => {
    const { subject } = await rig.admin.member('subscriber');
    const follower = follow({}, rig.connect({ token: await tokenFor(subject) }));
    await follower.connected();
    await ok(rig.admin.delete(`workspaces/${rig.admin.workspaceId}/members/${subject}`));
    await expect(follower.ended).rejects.toMatchObject({ name: 'MusterError', status: 404 });
  });

  it('of a server that is not Muster', async () => {
    rig.proxy.faults = [answerWith(200)];
    await expect(follow().ended).rejects.toMatchObject({ code: 'unexpected_answer' });
  });
});

describe('closes its connection', () => {
  const closed = () => eventually(() => expect(rig.proxy.open.size).toBe(0), 10_000);

  it('when the signal aborts, also after a garbage collection', async () => {
    const follower = follow();
    await follower.connected();
    await collectGarbage();
    stop.abort();
    await closed();
    await follower.ended;
    expect(follower.interruptions).toEqual([]);
  });

  it('when the loop is left', async () => {
    await create('scout');
    for await (const event of rig.client.events()) if (event.type === 'AgentCreated') break;
    await closed();
  });
});

async function collectGarbage() {
  setFlagsFromString('--expose-gc');
  for (let round = 0; round < 3; round++) {
    await sleep(20);
    runInNewContext('gc')();
  }
}
