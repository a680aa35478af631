import { isIPv6 } from 'node:net';
import type { Settings } from '@muster/config';
import { messageOf, StartupError, Unavailable, type Clock, type IdGenerator } from '@muster/domain';
import {
  AcknowledgedPositions,
  EventReader,
  EventStoreLog,
  followRedactions,
  Idempotency,
  Keyring,
  LogSubscription,
  MaskedLog,
  Redactions,
  SqliteLog,
  Streams,
  type EventCatalogue,
  type EventLog,
  type SnapshotStore,
} from '@muster/event-store';
import type { OidcSettings } from '@muster/identity';
import {
  DataFolder,
  findMongod,
  LOCAL_ADMIN,
  LocalMongod,
  LocalProvider,
  MONGODB_URL_FILE,
  SIGN_IN_CLIENT,
  type ReportProgress,
} from '@muster/local-stack';
import type { Logger } from '@muster/logging';
import { MeteredLog, Metrics } from '@muster/observability';
import { MongoSnapshotStore, openMongo, Projections } from '@muster/projections';
import type { Db } from 'mongodb';
import { EVENT_CATALOGUE } from './modules';
import { newId } from './new-id';
import type { Teardown } from './teardown';

export interface StartOptions {
  logger: Logger;
  progress: ReportProgress;
  clock?: Clock;
  ids?: IdGenerator;
  wrapLog?: (log: EventLog) => EventLog;
}

export interface Platform {
  settings: Settings;
  clock: Clock;
  ids: IdGenerator;
  logger: Logger;
  metrics: Metrics;
  keyring: Keyring;
  oidc: OidcSettings;
  catalogue: EventCatalogue;
  log: EventLog;
  reader: EventReader;
  redactions: Redactions;
  subscription: LogSubscription;
  acknowledged: AcknowledgedPositions;
  snapshots: SnapshotStore;
  streams: Streams;
  idempotency: Idempotency;
  db: Db;
  projections: Projections;
  folder: DataFolder;
  localProvider?: LocalProvider;
}

export async function openPlatform(settings: Settings, options: StartOptions, teardown: Teardown): Promise<Platform> {
  const { logger, clock = { now: (): Date => new Date() }, ids = { next: newId } } = options;
  const folder = new DataFolder(settings.dataDir);
  if (!settings.mongoUrl || !settings.oidcIssuer) teardown.add(folder.lock());

  const metrics = new Metrics();
  const store = openLog(settings, folder);
  const redactions = new Redactions();
  const log = new MeteredLog(new MaskedLog(options.wrapLog?.(store) ?? store, redactions), metrics);
  teardown.add(() => log.close());
  const subscription = await LogSubscription.open(log, logger).catch(explainUnreachableLog);
  teardown.add(() => subscription.close());
  await followRedactions(redactions, log, subscription, logger).catch(explainUnreachableLog);

  const mongoUrl = settings.mongoUrl ?? (await startMongod(folder, options, teardown));
  const mongo = openMongo(mongoUrl);
  const { db } = mongo;
  teardown.add(() => mongo.close());
  await assertReplicaSet(db);

  const keyring = new Keyring(settings.keys ?? folder.masterKeys());
  const acknowledged = new AcknowledgedPositions(subscription);
  const catalogue = EVENT_CATALOGUE;
  const reader = new EventReader(log, catalogue);
  const snapshots = new MongoSnapshotStore(db, keyring, logger);
  const streams = new Streams(
    { log, subscription, acknowledged, catalogue, redactions, clock, ids, snapshots },
    settings.cacheBytes,
  );
  return {
    ...{
      settings,
      clock,
      ids,
      logger,
      metrics,
      keyring,
      folder,
      log,
      subscription,
      acknowledged,
      streams,
      db,
    },
    ...(await openIdentity(settings, folder, teardown)),
    catalogue,
    reader,
    redactions,
    snapshots,
    idempotency: new Idempotency(streams, reader, keyring, ids),
    projections: new Projections({
      settings,
      db,
      subscription,
      acknowledged,
      catalogue,
      reader,
      redactions,
      clock,
      logger,
    }),
  };
}

export function openLog({ eventStoreUrl, eventStorePrefix, roles }: Settings, folder: DataFolder): EventLog {
  // Of most events, a process that only serves the API needs just the stream and the revision.
  const isLazy = roles.every((role) => role === 'api');
  if (eventStoreUrl) return new EventStoreLog(eventStoreUrl, eventStorePrefix, isLazy);
  folder.assertNotMoved();
  return new SqliteLog(folder.eventsFile, isLazy);
}

export function addressOf({ host, port }: Pick<Settings, 'host' | 'port'>): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

async function startMongod(
  folder: DataFolder,
  { logger, progress }: StartOptions,
  teardown: Teardown,
): Promise<string> {
  const mongod = new LocalMongod(await findMongod(progress), folder, logger);
  progress('Starting MongoDB');
  teardown.add(() => mongod.stop());
  await mongod.start();
  return mongod.url;
}

async function openIdentity(
  settings: Settings,
  folder: DataFolder,
  teardown: Teardown,
): Promise<Pick<Platform, 'oidc' | 'localProvider'>> {
  const { oidcIssuer, oidcAudiences: audiences, oidcClientId, operators } = settings;
  const common = {
    audiences,
    subjectClaim: settings.oidcSubjectClaim,
    scopes: settings.oidcScopes,
    groupsClaim: settings.oidcGroupsClaim,
    publicUrl: settings.publicUrl ?? addressOf(settings),
  };
  if (oidcIssuer) {
    const client = oidcClientId === undefined ? undefined : { id: oidcClientId, secret: settings.oidcClientSecret };
    return { oidc: { ...common, issuer: oidcIssuer, client, operators: operators ?? [] } };
  }
  const localProvider = await LocalProvider.start(folder, audiences[0], [common.publicUrl]);
  teardown.add(() => localProvider.stop());
  const client = { id: SIGN_IN_CLIENT, secret: localProvider.secrets.signInClientSecret };
  return {
    localProvider,
    oidc: { ...common, issuer: localProvider.issuer, client, operators: operators ?? [LOCAL_ADMIN.subject] },
  };
}

function explainUnreachableLog(error: unknown): never {
  if (!(error instanceof Unavailable)) throw error;
  throw new StartupError(`The event log does not answer (${messageOf(error.cause)}). Check EVENTSTORE_URL.`);
}

/** Fails only on problems that waiting cannot fix: bad credentials, or a server without transactions. */
async function assertReplicaSet(db: Db): Promise<void> {
  const hello = await db.command({ hello: 1 }).catch((error: unknown) => {
    if ((error as { codeName?: string }).codeName !== 'AuthenticationFailed') return undefined;
    throw new StartupError('MongoDB refused the credentials in MONGODB_URL.');
  });
  await (hello && db.listCollections({}, { nameOnly: true }).next())?.catch((error: unknown) => {
    if ((error as { codeName?: string }).codeName !== 'Unauthorized') return;
    throw new StartupError(
      `MONGODB_URL needs a user who may read and write the database ${db.databaseName}. ` +
        `For the mongod of another Muster on this machine, use the URL in its data folder's ${MONGODB_URL_FILE}.`,
    );
  });
  if (hello && !('setName' in hello) && !('isreplicaset' in hello) && hello.msg !== 'isdbgrid') {
    throw new StartupError(
      'MONGODB_URL must name a replica set, which may have one node: projections need transactions.',
    );
  }
}
