import Database from 'better-sqlite3';

const FORMAT_VERSION = 1;

const CACHE_KB = 6_000;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS events (
    position INTEGER PRIMARY KEY,
    stream   TEXT    NOT NULL,
    revision INTEGER NOT NULL,
    id       TEXT    NOT NULL,
    type     TEXT    NOT NULL,
    data     TEXT    NOT NULL,
    metadata TEXT    NOT NULL,
    UNIQUE (stream, revision)
  ) STRICT;
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Opens the embedded log's file, and creates it if it is missing. */
export function openEventsFile(file: string): Database.Database {
  const db = new Database(file);
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > FORMAT_VERSION) throw new Error(`${file} was written by a later release of Muster.`);
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.pragma('secure_delete = ON');
  db.pragma(`cache_size = -${CACHE_KB}`);
  if (version < FORMAT_VERSION) db.exec(SCHEMA);
  return db;
}
