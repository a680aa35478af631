import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { TestMuster } from '../support/muster';
import { EmbeddedStore } from '../support/stores';
import { play } from './scenario';

// Records a new fixture from today's code: TEST_RECORD_FORMAT=v2 npm test -- record
const format = process.env.TEST_RECORD_FORMAT;

function dump(file) {
  const db = new Database(file, { readonly: true });
  const columns = db.pragma('table_info(events)').map(({ name }) => `quote(${name})`);
  const lines = [
    ...db.prepare("SELECT sql || ';' FROM sqlite_schema WHERE sql IS NOT NULL").pluck().all(),
    `PRAGMA user_version = ${db.pragma('user_version', { simple: true })};`,
    ...db
      .prepare(`SELECT 'INSERT INTO events VALUES (' || ${columns.join(" || ', ' || ")} || ');' FROM events`)
      .pluck()
      .all(),
  ];
  db.close();
  return `${lines.join('\n')}\n`;
}

(format ? it : it.skip)(
  'records a fixture',
  async () => {
    const folder = join(__dirname, format);
    expect(existsSync(folder)).toBe(false);
    const store = new EmbeddedStore();
    const muster = await new TestMuster({ ...store.settings, MUSTER_WEBHOOK_ALLOW: '127.0.0.1' }).start();
    const recorded = await play(muster).finally(() => muster.stop());

    mkdirSync(folder);
    writeFileSync(join(folder, 'events.sql'), dump(store.file));
    writeFileSync(
      join(folder, 'answers.json'),
      JSON.stringify({ key: store.settings.MUSTER_KEYS, ...recorded }, null, 1),
    );
  },
  180_000,
);
