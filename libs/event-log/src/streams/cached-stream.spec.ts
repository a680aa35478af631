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
