import { pause } from '@muster/event-log';
import { Unavailable } from '@muster/kernel';
import { MongoClient, MongoError, MongoServerError, type Db } from 'mongodb';

const DEFAULT_DATABASE = 'muster';

/** The server's codes for a node that is stepping down, shutting down, starting or out of time. */
const PASSING_CODES = new Set([
  6, 7, 50, 89, 91, 134, 175, 189, 262, 9001, 10107, 11600, 11602, 13435, 13436,
]);

export interface Mongo {
  db: Db;
  close(): Promise<void>;
}

/** Connects in the background, so that Muster starts, and takes writes, while MongoDB is down. */
export function openMongo(url: string): Mongo {
  const client = new MongoClient(url, {
    appName: 'muster',
    ignoreUndefined: true,
    readPreference: 'primary',
    writeConcern: { w: 'majority' },
    serverSelectionTimeoutMS: 2_000,
    connectTimeoutMS: 2_000,
    socketTimeoutMS: 20_000,
    heartbeatFrequencyMS: 2_000,
  });
  const namesDatabase = /^[^/]+\/\/[^/]+\/[^?]/.test(url);
  const closing = new AbortController();
  const connecting = connect(client, closing.signal);
  return {
    db: client.db(namesDatabase ? undefined : DEFAULT_DATABASE),
    async close(): Promise<void> {
      closing.abort();
      await connecting;
      await client.close();
    },
  };
}

/** The driver reconnects by itself only once it has been connected. */
async function connect(client: MongoClient, closing: AbortSignal): Promise<void> {
  while (!closing.aborted && !(await client.connect().catch(() => false))) await pause(250, closing);
}

/** Whether an error says that MongoDB is away, rather than that the operation is wrong. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof MongoServerError)) return error instanceof MongoError;
  return PASSING_CODES.has(Number(error.code)) || error.hasErrorLabel('TransientTransactionError');
}

export function mongoUnavailable(cause: unknown): Unavailable {
  return new Unavailable('read_models_unavailable', 'The database of the read models does not answer.', {
    cause,
  });
}

export function isDuplicateKey(error: unknown): boolean {
  return error instanceof MongoServerError && error.code === 11000;
}
