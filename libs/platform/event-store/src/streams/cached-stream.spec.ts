import { join } from 'node:path';
import { scratchFolder } from '../../../../../test/support/services';
import { SqliteLog } from '../adapters/sqlite-log';
import { CachedStream } from './cached-stream';

const newLog = () => new SqliteLog(join(scratchFolder(), 'events.db'));

it('reads the log once for all who view a cold stream at the same moment', async () => {
  const log = newLog();
  const reads = jest.spyOn(log, 'readStream');
  const stream = new CachedStream({ initial: 'empty' }, 'thing-1', log, undefined);

  const views = await Promise.all([stream.cached(), stream.cached(), stream.cached()]);
  expect(views.map(({ state }) => state)).toEqual(['empty', 'empty', 'empty']);
  expect(reads).toHaveBeenCalledTimes(1);
  await log.close();
});

describe('a stream with snapshots', () => {
  let log, saved, snapshots;

  const counter = (padding = '') => ({
    events: { Counted: {} },
    initial: 0,
    evolve: (count) => count + 1,
    snapshot: { version: 1, save: (count) => ({ count, padding }), restore: ({ count }) => count },
  });
  const snapshotAt = (revision, hash = `${revision}`) => ({
    revision,
    hash,
    json: JSON.stringify({ count: revision + 1 }),
  });

  function store(from, count) {
    const events = Array.from({ length: count }, (_, index) => ({
      id: `${from + index}`,
      type: 'Counted',
      data: {},
      metadata: { schemaVersion: 1, hash: `${from + index}`, time: '', actor: {} },
    }));
    return log.append({ stream: 'thing-1', expectedRevision: from - 1, events });
  }

  /** What a new process finds, and how many events each of its reads gave. */
  async function coldLoad() {
    const spy = jest.spyOn(log, 'readStream');
    const { state } = await new CachedStream(counter(), 'thing-1', log, snapshots).cached();
    const slices = await Promise.all(spy.mock.results.map(({ value }) => value));
    spy.mockRestore();
    return { state, reads: slices.map(({ events }) => events.length) };
  }

  beforeEach(() => {
    jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick', 'queueMicrotask'] });
    log = newLog();
    saved = undefined;
    snapshots = {
      load: jest.fn(() => saved),
      save: jest.fn((stream, version, snapshot) => (saved = snapshot)),
    };
  });

  afterEach(async () => {
    jest.useRealTimers();
    await log.close();
  });

  async function grow(kind, length, afterEachEvent = () => {}) {
    const running = new CachedStream(kind, 'thing-1', log, snapshots);
    for (let count = 1; count <= length; count++) {
      await store(count - 1, 1);
      await running.latest();
      jest.runOnlyPendingTimers();
      await afterEachEvent(count);
    }
  }

  it('loads with one read of at most 16 events, at every length', async () => {
    await grow(counter(), 100, async (count) => {
      snapshots.load.mockClear();
      expect(await coldLoad()).toEqual({ state: count, reads: [Math.min(count, 16)] });
      expect(snapshots.load).toHaveBeenCalledTimes(count > 16 ? 1 : 0);
    });
    expect(snapshots.save).toHaveBeenCalledTimes(6);
  });

  it('is saved less often when its state is large', async () => {
    await grow(counter('x'.repeat(25_000)), 100);
    expect(snapshots.save.mock.calls.map(([, , { revision }]) => revision)).toEqual([16, 65]);
  });

  it.each([
    ['is missing', undefined, [16, 100]],
    ['is older than the newest events', snapshotAt(69), [16, 31]],
    ['is of another history', snapshotAt(90, 'other'), [16, 100]],
    ['is past the end of the log', snapshotAt(120), [16, 0, 100]],
  ])('loads whole when the snapshot %s', async (_, snapshot, reads) => {
    await store(0, 100);
    saved = snapshot;
    expect(await coldLoad()).toEqual({ state: 100, reads });
  });

  it('takes a snapshot that another process saved during the load', async () => {
    await store(0, 100);
    snapshots.load = () => store(100, 20).then(() => snapshotAt(115));
    expect(await coldLoad()).toEqual({ state: 120, reads: [16, 5] });
  });
});
