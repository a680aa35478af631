import { allEvents, eventHash } from '@muster/event-store';
import { MongoClient } from 'mongodb';
import { Api } from './api';
import { eventually } from './services';

/** Every event of a store, read past Muster. */
export async function eventsIn(store) {
  const [log, events] = [store.open(), []];
  for await (const event of allEvents(log)) events.push(event);
  await log.close();
  return events;
}

export function expectUnbrokenChains(events) {
  const ends = new Map();
  const broken = events
    .filter(({ metadata }) => metadata.hash)
    .filter((event) => {
      const previous = ends.get(event.stream) ?? null;
      ends.set(event.stream, event.metadata.hash);
      return event.metadata.previousHash !== previous || event.metadata.hash !== eventHash(event);
    });
  expect(broken).toEqual([]);
}

export async function withMongo(url, work) {
  const client = new MongoClient(url);
  return work(client.db()).finally(() => client.close());
}

/** Which reports share a block depends on how the projector's batches fell. */
const reportsIn = (blocks) =>
  blocks.flatMap(({ workspaceId, pointers }) => JSON.parse(pointers).map((each) => [...each, workspaceId])).sort();

/** Every document that reads are served from, by projection and collection. */
export function readModelsIn(url) {
  return withMongo(url, async (db) => {
    const models = {};
    for (const { _id, live } of await db.collection('projections').find().toArray()) {
      for (const { name } of await db.listCollections().toArray()) {
        if (!name.startsWith(`${_id}.${live.id}.`)) continue;
        const docs = await db.collection(name).find().sort({ _id: 1 }).toArray();
        models[name.replace(`.${live.id}`, '')] = name.endsWith('.reportBlocks') ? reportsIn(docs) : docs;
      }
    }
    return models;
  });
}

/** Waits until every projector and reactor has passed the whole log. */
export function untilQuiet(url) {
  return eventually(async () => {
    const { projections } = await new Api(url).read('/health/ready');
    expect(projections.filter(({ percent }) => percent < 100)).toEqual([]);
  }, 120_000);
}
