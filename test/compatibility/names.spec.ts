// Class, method and field names end up in OpenAPI, the client and the stores, so a rename in the code can change them.
// To pin the names that a release adds: TEST_RECORD_NAMES=1 npm test -- compatibility/names
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { play } from '../stored-format/scenario';
import { TestMuster } from '../support/muster';
import { EmbeddedStore } from '../support/stores';

const PINNED = join(__dirname, 'names.txt');

/** The path to every key in a JSON value, with `[]` for the items of an array. */
function keyPaths(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => keyPaths(item, `${path}[]`));
  // The keys of a pool's `spent` are dates and ids, and not names.
  if (typeof value !== 'object' || value === null || path.endsWith('.spent')) return [path];
  return [path, ...Object.entries(value).flatMap(([key, member]) => keyPaths(member, `${path}.${key}`))];
}

function documentNames(title, { paths = {}, components: { schemas, messages = {} } }) {
  return [
    ...Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { operationId }]) => `route ${method} ${path} ${operationId}`),
    ),
    ...Object.keys(messages).map((type) => `message ${type}`),
    ...Object.entries(schemas).map(([name]) => `schema ${name}`),
    ...Object.entries(schemas).flatMap(([name, { properties = {} }]) =>
      Object.keys(properties).map((property) => `schema ${name}.${property}`),
    ),
  ].map((name) => `${title} ${name}`);
}

async function storedNames(muster) {
  const { db } = muster.platform;
  const collections = await db.listCollections().toArray();
  return [
    ...(await muster.events()).flatMap(({ stream, type, data, metadata }) => [
      ...keyPaths(data, `event ${stream.split('-')[0]} ${type} data`),
      ...keyPaths(metadata, 'envelope metadata'),
      ...(metadata.actor?.kind === 'system' ? [`system actor ${metadata.actor.id}`] : []),
    ]),
    ...(await db.collection('leases').distinct('_id')).map((id) => `lease ${id.replace(/\.v\d.*/, '')}`),
    ...collections.map(({ name }) => `collection ${name.replace(/\.v\d\w*\.\w+/, '')}`),
  ];
}

it('keeps every name of OpenAPI, AsyncAPI, the stored events and MongoDB', async () => {
  const settings = { ...new EmbeddedStore().settings, MUSTER_WEBHOOK_ALLOW: '127.0.0.1' };
  const muster = await new TestMuster(settings).start();
  const names = new Set();
  try {
    await play(muster);
    for (const name of await storedNames(muster)) names.add(name);
    for (const title of ['openapi', 'asyncapi']) {
      const document = await (await fetch(`${muster.url}/${title}.json`)).json();
      for (const name of documentNames(title, document)) names.add(name);
    }
  } finally {
    await muster.stop();
  }

  if (process.env.TEST_RECORD_NAMES) writeFileSync(PINNED, `${[...names].sort().join('\n')}\n`);
  const pinned = readFileSync(PINNED, 'utf8').trim().split('\n');
  expect(pinned.filter((name) => !names.has(name))).toEqual([]);
}, 180_000);
