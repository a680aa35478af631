import { setImmediate as nextTurn } from 'node:timers/promises';
import { MongoNetworkTimeoutError } from 'mongodb';
import { IndexBuilder } from './index-builder';

/** What `areBuilt` says at each of three looks, if the first call to MongoDB fails. */
async function looksAfter(failure) {
  const createIndexes = jest.fn().mockRejectedValueOnce(failure).mockResolvedValue([]);
  const checkpoints = {
    projection: { indexes: { runs: [{ agent: 1 }] } },
    collections: () => ({ runs: { createIndexes } }),
  };
  const [builder, looks] = [new IndexBuilder(checkpoints), []];
  while (looks.length < 3) {
    looks.push(builder.areBuilt({ id: 'next' }));
    await nextTurn();
  }
  return looks;
}

it('goes on waiting for a build that outlasts its call', async () => {
  expect(await looksAfter(new MongoNetworkTimeoutError('connection 8 timed out'))).toEqual([false, false, true]);
});

it('fails if MongoDB cannot build an index', async () => {
  await expect(looksAfter(new Error('The disk is full.'))).rejects.toThrow('The disk is full.');
});
