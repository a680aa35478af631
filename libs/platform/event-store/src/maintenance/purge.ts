import Database from 'better-sqlite3';
import { SqliteLog } from '../adapters/sqlite-log';
import type { RecordedEvent } from '../event-log';
import { openMasked } from '../redaction/masked-log';
import { assertUnused } from './backup';

/** Writes each redacted event's masked form over the stored one. Returns how many events still had their text. */
export async function purgeEmbeddedLog(eventsFile: string): Promise<number> {
  assertUnused(eventsFile);
  const stored = new SqliteLog(eventsFile);
  const changed: RecordedEvent[] = [];
  try {
    const { redactions } = await openMasked(stored);
    for (const { stream, revision } of redactions.masked) {
      const [event] = (await stored.readStream(stream, { from: revision, limit: 1 })).events;
      const masked = event && redactions.apply(event);
      if (masked && masked !== event) changed.push(masked);
    }
  } finally {
    await stored.close();
  }

  const db = new Database(eventsFile);
  try {
    db.pragma('locking_mode = EXCLUSIVE');
    db.pragma('secure_delete = ON');
    const update = db.prepare('UPDATE events SET data = ?, metadata = ? WHERE stream = ? AND revision = ?');
    db.transaction(() => {
      for (const { data, metadata, stream, revision } of changed)
        update.run(JSON.stringify(data), JSON.stringify(metadata), stream, revision);
    })();
    // Old copies of a row can lie in pages that SQLite once split, so write the whole file anew.
    db.exec('VACUUM');
    db.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    db.close();
  }
  return changed.length;
}
