import { EventStoreLog, SqliteLog, type EventLog } from '@muster/event-store';

/** Plain data, so that another thread can open the same log. */
export type LogAddress = { file: string } | { url: string; prefix: string };

export function openLogAt(address: LogAddress): EventLog {
  return 'file' in address ? new SqliteLog(address.file) : new EventStoreLog(address.url, address.prefix);
}
