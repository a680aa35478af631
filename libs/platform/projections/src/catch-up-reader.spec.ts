import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CatchUpReader, MAX_WAIT_FOR_OTHERS_MS } from './catch-up-reader';

describe('readers that are catching up', () => {
  const { signal } = new AbortController();
  let subscription, catchUpReader, log;

  beforeEach(() => {
    log = ['a', 'b', 'c', 'd'].map((position) => ({ position, id: 'old' }));
    subscription = Object.assign(new EventEmitter(), {
      isBuffered: (position) => position === 'd',
      readAfter: jest.fn((readAfter = '') =>
        Promise.resolve(log.filter(({ position }) => position > readAfter).slice(0, 1)),
      ),
    });
    catchUpReader = new CatchUpReader(subscription);
  });
  afterEach(() => jest.useRealTimers());

  const next = (position, work = async (events) => events) => catchUpReader.withNext(position, signal, work);

  async function follow(turnsPerPage) {
    const seen = [];
    while (seen.at(-1) !== 'd') {
      await next(seen.at(-1), async ([event]) => {
        for (let turn = 0; turn < turnsPerPage; turn++) await nextTurn();
        seen.push(event.position);
      });
    }
    return seen.join('');
  }

  it('reads each page once, for quick and slow followers alike', async () => {
    expect(await Promise.all([0, 3, 10].map(follow))).toEqual(['abcd', 'abcd', 'abcd']);
    expect(subscription.readAfter.mock.calls.map(([position]) => position)).toEqual([undefined, 'a', 'b', 'c']);
  });

  it('does not read a page again for a follower that comes a little late', async () => {
    await next(undefined);
    await next('a');
    expect(await follow(0)).toBe('abcd');
    expect(subscription.readAfter.mock.calls.map(([position]) => position)).toEqual([undefined, 'a', 'b', 'c']);
  });

  it('does not keep the last page', async () => {
    await next('c');
    log[3] = { position: 'd', id: 'repaired' };
    expect(await next('c')).toEqual([{ position: 'd', id: 'repaired' }]);
  });

  it('goes on without a follower that fails, or hangs', async () => {
    jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
    void next(undefined, () => new Promise(() => {}));
    const failing = next(undefined, () => Promise.reject(new Error('Cannot project.')));
    const following = follow(0);
    await expect(failing).rejects.toThrow('Cannot project.');
    await jest.advanceTimersByTimeAsync(MAX_WAIT_FOR_OTHERS_MS);
    expect(await following).toBe('abcd');
  });

  it('holds up nobody at the head of the log', async () => {
    jest.useFakeTimers();
    void next('d', () => new Promise(() => {}));
    expect(await next('d')).toEqual([]);
  });

  it('reads again after a read has failed', async () => {
    await next(undefined);
    subscription.readAfter.mockRejectedValueOnce(new Error('The log is down.'));
    await nextTurn();
    await nextTurn();
    expect(await next('a')).toMatchObject([{ position: 'b' }]);
  });

  it('drops what it has read ahead when the log is replaced', async () => {
    await next(undefined);
    await nextTurn();
    log = log.map(({ position }) => ({ position, id: 'new' }));
    subscription.emit('reset');
    expect(await next('a')).toEqual([{ position: 'b', id: 'new' }]);
  });
});
