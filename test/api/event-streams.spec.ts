import { once } from 'node:events';
import { connect } from 'node:net';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { TestMuster } from '../support/muster';
import { eventually, times } from '../support/services';
import { STORES } from '../support/stores';

describe.each(STORES)('on %s', (_, Store) => {
  let store, muster, admin, sockets;

  beforeEach(async () => {
    store = await new Store().start();
    muster = await new TestMuster(store.settings).start();
    admin = await muster.workspace();
    sockets = [];
  });
  afterEach(async () => {
    for (const socket of sockets) socket.destroy();
    await muster.stop();
    await store.stop();
  });

  /** Reads the status line, and nothing after it. */
  async function open(query = '', method = 'GET') {
    const socket = connect(new URL(muster.url).port, '127.0.0.1').on('error', () => {});
    sockets.push(socket);
    const headers = Object.entries({ host: 'localhost', ...admin.headers }).map((pair) => pair.join(': '));
    socket.write([`${method} /v1/events/stream${query} HTTP/1.1`, ...headers, '', ''].join('\r\n'));
    await once(socket, 'readable');
    return Number(socket.read(12).toString().slice(9));
  }

  async function fillLog() {
    const agent = await admin.createAgent();
    const error = 'x'.repeat(9_000);
    // A busy machine may shed part of the burst, and a report is safe to repeat.
    const report = (runId) => eventually(() => admin.report(agent, runId, { status: 'error', error }));
    for (let wave = 0; wave < 20; wave++) await Promise.all(times(50, (index) => report(`r${wave}-${index}`)));
    // The feed answers 503 until the subscription has caught up with such a burst.
    await eventually(() => admin.read('/v1/events?after=now'), 60_000);
    muster.platform.subscription.dropBuffer();
  }

  it('reads history for one stream of a workspace at a time, in small batches, however many are open', async () => {
    await fillLog();
    const { subscription } = muster.platform;
    const after = subscription.readAfter.bind(subscription);
    const seen = { reading: 0, atOnce: 0, reads: 0, largest: 0 };
    jest.spyOn(subscription, 'readAfter').mockImplementation(async (position, limit) => {
      if (subscription.isBuffered(position) || limit > 500) return after(position, limit);
      seen.atOnce = Math.max(seen.atOnce, ++seen.reading);
      seen.reads++;
      await nextTurn();
      return after(position, limit).finally(() => seen.reading--);
    });

    expect(new Set(await Promise.all(times(50, () => open())))).toEqual(new Set([200]));
    await eventually(() => expect(seen.reads).toBeGreaterThan(100));
    await (await muster.workspace()).createAgent();
    expect(seen.atOnce).toBe(1);
  });

  it('frees the slots of streams that are closed, half closed or reset without being read', async () => {
    await fillLog();
    const statuses = await Promise.all(times(500, (index) => open(index < 6 ? '' : '?after=now')));
    expect([new Set(statuses), await open('?after=now')]).toEqual([new Set([200]), 429]);

    sockets.forEach((socket, index) => socket[['destroy', 'end', 'resetAndDestroy'][index % 3]]());
    let opened = 0;
    await eventually(async () => {
      while (opened < 500) {
        expect(await open('?after=now')).toBe(200);
        opened++;
      }
    }, 15_000);
  });

  it('looks up the end of the log once at a time, however many streams open', async () => {
    const { log } = muster.platform;
    const readAll = log.readAll.bind(log);
    const seen = { reading: 0, atOnce: 0 };
    jest.spyOn(log, 'readAll').mockImplementation(async (options) => {
      if (!options.backwards) return readAll(options);
      seen.atOnce = Math.max(seen.atOnce, ++seen.reading);
      await pause(50);
      return readAll(options).finally(() => seen.reading--);
    });
    expect(new Set(await Promise.all(times(50, () => open('?after=now'))))).toEqual(new Set([200]));
    expect(seen.atOnce).toBe(1);
  });

  it('keeps no slot for a HEAD request', async () => {
    for (let wave = 0; wave < 6; wave++)
      expect(new Set(await Promise.all(times(100, () => open('?after=now', 'HEAD'))))).toEqual(new Set([200]));
  });
});
