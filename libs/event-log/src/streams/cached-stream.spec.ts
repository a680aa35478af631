import { SqliteLog } from '../adapters/sqlite-log';
import { CachedStream } from './cached-stream';

it('reads the log once for all who view a cold stream at the same moment', async () => {
  const log = new SqliteLog(':memory:');
  const reads = jest.spyOn(log, 'readStream');
  const cached = new CachedStream({ initial: 'empty' }, 'thing-1', log, undefined);

  const views = await Promise.all([cached.view(), cached.view(), cached.view()]);
  expect(views.map(({ state }) => state)).toEqual(['empty', 'empty', 'empty']);
  expect(reads).toHaveBeenCalledTimes(1);
  await log.close();
});

it.each([31, 32, 33, 199, 200, 450])(
  'folds all %d events of a stream, and little of a long one twice',
  async (length) => {
    const log = new SqliteLog(':memory:');
    const events = Array.from({ length }, (_, index) => ({
      id: `${index}`,
      type: 'Counted',
      data: {},
      metadata: { schemaVersion: 1, hash: `${index}`, time: '', actor: {} },
    }));
    await log.append({ stream: 'thing-1', expectedRevision: -1, events });
    const snapshot = { version: 1, restore: (count) => count };
    const kind = { events: { Counted: {} }, initial: 0, evolve: (count) => count + 1, snapshot };
    const snapshots = { load: jest.fn(() => ({ revision: 199, hash: '199', json: '200' })), save() {} };
    const reads = jest.spyOn(log, 'readStream');

    expect((await new CachedStream(kind, 'thing-1', log, snapshots).view()).state).toBe(length);
    expect(snapshots.load).toHaveBeenCalledTimes(length < 200 ? 0 : 1);
    const slices = await Promise.all(reads.mock.results.map(({ value }) => value));
    expect(slices.flatMap((slice) => slice.events).length).toBeLessThan(
      length < 200 ? length + 2 : length - 160,
    );
    await log.close();
  },
);
