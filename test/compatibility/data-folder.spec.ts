import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '@muster/local-stack';
import Database from 'better-sqlite3';
import { BSON } from 'mongodb';
import { Webhook } from 'standardwebhooks';
import { Api, ok } from '../support/api';
import { readFeed, typesOf } from '../support/feed';
import { withMongo } from '../support/inspect';
import { TestMuster } from '../support/muster';
import { Process } from '../support/process';
import { receiver } from '../support/receiver';
import { eventually, newInstallation, OPERATOR, services, tokenFor } from '../support/services';
import { Shell } from '../support/shell';
import { expectSameAnswers } from '../stored-format/same-answers';
import { fileOf, pathIn, RELEASES } from './releases';

const ALL_LOCAL = { EVENTSTORE_URL: undefined, MONGODB_URL: undefined, MUSTER_KEYS: undefined };

/** Lays the folder out as the release left it when it was killed: with its mongod still running. */
async function restore(release, folder) {
  new Database(join(folder, 'events.db')).exec(fileOf(release, 'events.sql')).close();
  cpSync(pathIn(release, 'keys'), join(folder, 'keys'));
  const [port, dbPath] = [await freePort(), join(folder, 'mongo')];
  mkdirSync(dbPath);
  writeFileSync(join(folder, 'mongod.port'), `${port}`);
  const flags = [`--dbpath=${dbPath}`, `--port=${port}`, '--replSet=muster', '--bind_ip=127.0.0.1', '--nounixsocket'];
  const mongod = new Process(services.mongod, flags);

  const collections = BSON.EJSON.parse(fileOf(release, 'mongodb.json'));
  await withMongo(`mongodb://127.0.0.1:${port}/muster?directConnection=true`, async (db) => {
    await db.admin().command({ replSetInitiate: { _id: 'muster', members: [{ _id: 0, host: `127.0.0.1:${port}` }] } });
    await eventually(async () => expect(await db.command({ hello: 1 })).toMatchObject({ isWritablePrimary: true }));
    for (const [name, { indexes, documents }] of Object.entries(collections)) {
      await db.collection(name).createIndexes(indexes.map(({ key }) => ({ key })));
      if (documents.length > 0) await db.collection(name).insertMany(documents);
    }
    await db.collection('leases').updateMany({}, { $set: { expiresAt: new Date(0) } });
  });
  return { mongod, projections: collections.projections.documents };
}

describe.each(RELEASES)('a data folder of %s', (release) => {
  const kept = JSON.parse(fileOf(release, 'answers.json'));
  let muster, admin, left;

  beforeAll(async () => {
    muster = new TestMuster(newInstallation({ ...ALL_LOCAL, MUSTER_WEBHOOK_ALLOW: '127.0.0.1' }));
    left = await restore(release, muster.env.MUSTER_DATA_DIR);
    muster.clock.set(kept.time);
    await muster.start();
    admin = new Api(muster.url, { 'x-workspace-id': kept.workspaceId }).bearing(await tokenFor(OPERATOR));
  });
  afterAll(() => muster.stop());

  it('opens with its MongoDB, and goes on from the read models that are still current', async () => {
    expect(left.mongod.isRunning).toBe(false);
    const { _id, live } = left.projections.find(({ name }) => name === 'registry');
    expect(await muster.platform.db.collection('projections').findOne({ _id })).toMatchObject({
      live: { id: live.id },
    });
  });

  it('gives the same answers', () => expectSameAnswers(admin, kept.answers));

  it('verifies its seal, on the server and against its export, and extends it', async () => {
    expect(await ok(admin.post('audit/verify', { seal: kept.seal }))).toMatchObject({ ok: true });
    const shell = new Shell();
    shell.save({ history: kept.export, seal: JSON.stringify(kept.seal) });
    expect(await shell.text('audit verify history --seal seal')).toMatch(/^OK/);
    expect((await ok(admin.post('audit/seals'))).events).toBeGreaterThan(kept.seal.events);
  });

  it('honours its token, idempotency key, cursor and webhook secret', async () => {
    expect(await ok(admin.post(...kept.repeated.request))).toMatchObject(kept.repeated.answer);
    await admin.bearing(kept.agentToken).report({ id: 'scout' }, 'after-the-upgrade', {});
    expect(typesOf(await readFeed(admin, { after: kept.cursor })).filter((type) => type !== 'SealIssued')).toEqual([
      'RunLogged',
    ]);

    const endpoint = await receiver();
    const { secret } = await ok(admin.post(`webhooks/${kept.webhook.id}/rotate-secret`));
    await ok(admin.patch(`webhooks/${kept.webhook.id}`, { url: endpoint.url, enabled: true }));
    await eventually(() => expect(endpoint.requests).toHaveLength(1));
    const [{ headers, body }] = endpoint.requests;
    const sentAt = new Date(headers['webhook-timestamp'] * 1000);
    expect(headers['webhook-signature'].split(' ')).toEqual(
      [secret, kept.webhook.secret].map((each) => new Webhook(each).sign(headers['webhook-id'], sentAt, body)),
    );
  });

  it('pins each label to what it served at the upgrade', async () => {
    const served = async (query) => (await admin.read(`/v1/agents/scout/prompt?${query}`)).prefix;
    await ok(admin.patch('skills/kept', { description: 'Changed since.' }));
    await muster.restart();
    expect(await served('label=production')).toContain('kept: Commits work.');
    expect(await served('version=2')).toContain('kept: Changed since.');
    expect(await admin.list('agents/scout/labels')).toMatchObject([
      { pins: { skills: [{ slug: 'kept', version: 1 }] } },
    ]);
  });
});
