// Runs in a worker thread, with a connection of its own. `SqliteLog` calls these functions by name.
import { workerData } from 'node:worker_threads';
import type Database from 'better-sqlite3';
import { MAX_SLICE_BYTES, NO_STREAM, type EncodedAppend } from '../event-log';
import { openEventsFile } from './sqlite-file';

const READS = {
  stream: 'SELECT * FROM events WHERE stream = ? AND revision >= ? ORDER BY revision',
  streamBackwards: 'SELECT * FROM events WHERE stream = ? AND revision <= ? ORDER BY revision DESC',
  all: 'SELECT * FROM events WHERE position >= ? ORDER BY position',
  allBackwards: 'SELECT * FROM events WHERE position <= ? ORDER BY position DESC',
};

const QUERIES = {
  ...READS,
  insert: 'INSERT INTO events (stream, revision, id, type, data, metadata) VALUES (?, ?, ?, ?, ?, ?)',
  lastRevision: 'SELECT max(revision) FROM events WHERE stream = ?',
  lastRow: 'SELECT max(position) FROM events',
  ids: 'SELECT id, position FROM events WHERE stream = ? AND revision > ? ORDER BY revision LIMIT ?',
  truncate: 'DELETE FROM events WHERE stream = ? AND revision < ?',
};

export type Row = [
  position: number,
  stream: string,
  revision: number,
  id: string,
  type: string,
  data: string,
  metadata: string,
];

export interface Read {
  query: keyof typeof READS;
  parameters: (string | number)[];
  limit: number;
}

export interface Rows {
  rows: Row[];
  more: boolean;
}

/** SQLite's errors are returned, because one that is thrown to another thread loses its code. */
export type Answer<T> = { value: T } | { code: string; message: string };

const db = openEventsFile(workerData as string);
// `SqliteLog` waits for a lock instead, so that the thread stays free for other calls.
db.pragma('busy_timeout = 0');
const prepared = Object.entries(QUERIES).map(([name, query]) => [name, db.prepare(query)]);
const sql = Object.fromEntries(prepared) as Record<keyof typeof QUERIES, Database.Statement>;

const insertAll = db.transaction((appends: EncodedAppend[]) => appends.map(insert));

/** Stores them in one transaction. Gives the row of each one's last event, or null if its stream is at another revision. */
export function append(appends: EncodedAppend[]): Answer<(number | null)[]> {
  return attempt(() => insertAll.immediate(appends));
}

export function read(reads: Read[]): Answer<Rows[]> {
  return attempt(() => reads.map(readRows));
}

export function lastRow(): Answer<number | null> {
  return attempt(() => sql.lastRow.pluck().get() as number | null);
}

export function truncate({ stream, before }: { stream: string; before: number }): Answer<void> {
  return attempt(() => {
    sql.truncate.run(stream, before);
    // Without this the erased rows would linger in the write-ahead log.
    db.pragma('wal_checkpoint(TRUNCATE)');
  });
}

/** Rewriting the version changes nothing, but needs the write lock and disk space. */
export function probe(): Answer<void> {
  const rewrite = (): void => void db.pragma(`user_version = ${Number(db.pragma('user_version', { simple: true }))}`);
  return attempt(() => db.transaction(rewrite).immediate());
}

export function close(): Answer<void> {
  return attempt(() => void db.close());
}

function insert(append: EncodedAppend): number | null {
  const { stream, expectedRevision, events } = append;
  if ((sql.lastRevision.pluck().get(stream) ?? NO_STREAM) !== expectedRevision) return storedBefore(append);
  let row: number | bigint = 0;
  for (const [index, { id, type, data, metadata }] of events.entries()) {
    row = sql.insert.run(stream, expectedRevision + 1 + index, id, type, data, metadata).lastInsertRowid;
  }
  return Number(row);
}

function storedBefore({ stream, expectedRevision, events }: EncodedAppend): number | null {
  const rows = sql.ids.all(stream, expectedRevision, events.length) as { id: string; position: number }[];
  return events.every(({ id }, index) => rows[index]?.id === id) ? (rows.at(-1)?.position ?? null) : null;
}

function readRows({ query, parameters, limit }: Read): Rows {
  const rows: Row[] = [];
  let bytes = 0;
  for (const row of sql[query].raw().iterate(...parameters) as IterableIterator<Row>) {
    bytes += row[5].length + row[6].length;
    if (rows.push(row) >= limit || bytes >= MAX_SLICE_BYTES) return { rows, more: true };
  }
  return { rows, more: false };
}

function attempt<T>(work: () => T): Answer<T> {
  try {
    return { value: work() };
  } catch (error) {
    const { code = '', message } = error as { code?: string; message: string };
    if (!code.startsWith('SQLITE_')) throw error;
    return { code, message };
  }
}
