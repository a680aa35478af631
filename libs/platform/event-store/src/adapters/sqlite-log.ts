import { Notifier, yieldIfBusy } from '@muster/async';
import DataLoader from 'dataloader';
import {
  encodeAppend,
  EventLog,
  parsePosition,
  toPosition,
  WrongRevision,
  type Append,
  type EncodedAppend,
  type Position,
  type ReadOptions,
  type RecordedEvent,
  type Slice,
} from '../event-log';
import { oncePerTurn } from './once-per-turn';
import { openEventsFile } from './sqlite-file';
import { SqliteThread } from './sqlite-thread';
import type { Read, Row, Rows } from './sqlite-worker';
import { parsedEvent, unparsedEvent, type ParseEvent } from './stored-text';

/** How soon a subscription sees what another process appended. */
const POLL_MS = 20;

const SUBSCRIPTION_PAGE = 2_000;

/** So that one answer from the thread stays small. */
const READS_AT_ONCE = 64;

const EACH_TURN = { cache: false, batchScheduleFn: setImmediate };

/** The embedded log: one SQLite file, which several processes may share. Reads do not wait for a write's sync to disk. */
export class SqliteLog extends EventLog {
  private readonly reader: SqliteThread;
  private readonly writer: SqliteThread;
  private readonly appended = new Notifier();
  /** The rows of this process's latest commit, which a subscription that keeps up need not read back. */
  private committed: Row[] = [];

  /** The appends of one turn of the event loop share a transaction, and so one sync to disk. */
  private readonly appends = new DataLoader((group: readonly EncodedAppend[]) => this.commit([...group]), EACH_TURN);
  private readonly reads = new DataLoader((group: readonly Read[]) => this.reader.call('read', [...group]), {
    ...EACH_TURN,
    maxBatchSize: READS_AT_ONCE,
  });

  private readonly lastRow = oncePerTurn(() => this.reader.call('lastRow'));

  /** With `isLazy`, a subscription's events are parsed only if they are used. */
  constructor(
    file: string,
    private readonly isLazy = false,
  ) {
    super();
    // A file that cannot be used fails the start, and not the first request.
    openEventsFile(file).close();
    [this.reader, this.writer] = [new SqliteThread(file), new SqliteThread(file)];
  }

  async append(append: Append): Promise<Position> {
    const row = await this.appends.load(encodeAppend(append));
    if (row === null) throw new WrongRevision(append);
    return toPosition(row);
  }

  readStream(stream: string, { from, limit, backwards }: ReadOptions<number>): Promise<Slice> {
    return backwards
      ? this.read({ query: 'streamBackwards', parameters: [stream, from ?? Number.MAX_SAFE_INTEGER], limit })
      : this.read({ query: 'stream', parameters: [stream, from ?? 0], limit });
  }

  readAll({ from, limit, backwards }: ReadOptions<Position>): Promise<Slice> {
    const row = from === undefined ? undefined : rowAt(from);
    return backwards
      ? this.read({ query: 'allBackwards', parameters: [row ?? Number.MAX_SAFE_INTEGER], limit })
      : this.read({ query: 'all', parameters: [row ?? 0], limit });
  }

  async eventAt(position: Position): Promise<RecordedEvent | undefined> {
    const { events } = await this.readAll({ from: position, limit: 1 });
    return events.find((event) => event.position === position);
  }

  async lastPosition(): Promise<Position | undefined> {
    const row = await this.lastRow();
    return row === null ? undefined : toPosition(row);
  }

  async *subscribe(after: Position | undefined, signal: AbortSignal): AsyncGenerator<RecordedEvent> {
    for (let cursor = after; !signal.aborted;) {
      const [{ committed }, from] = [this, cursor === undefined ? 0 : rowAt(cursor) + 1];
      const page =
        committed[0]?.[0] === from
          ? { rows: committed, more: false }
          : await this.reads.load({ query: 'all', parameters: [from], limit: SUBSCRIPTION_PAGE });
      const { events, more } = await parse(page, this.isLazy ? unparsedEvent : parsedEvent);
      cursor = events.at(-1)?.position ?? cursor;
      yield* events;
      if (!more && committed === this.committed) await this.appended.wait(POLL_MS, signal);
    }
  }

  truncate(stream: string, before: number): Promise<void> {
    this.committed = [];
    return this.writer.call('truncate', { stream, before });
  }

  probe(): Promise<void> {
    return this.writer.call('probe');
  }

  async close(): Promise<void> {
    // What was asked for in this turn is sent first. The last connection to close folds the write-ahead log into the file.
    await new Promise(setImmediate);
    await this.reader.close();
    await this.writer.close();
  }

  private async commit(appends: EncodedAppend[]): Promise<(number | null)[]> {
    const rows = await this.writer.call('append', appends);
    const stored = appends.flatMap((append, index) => rowsOf(append, rows[index] ?? null));
    // A repeated append gets its old rows, which would break the sequence.
    this.committed = stored.every(([row], index) => row === (stored[0] as Row)[0] + index) ? stored : [];
    this.appended.notify();
    return rows;
  }

  private async read(read: Read): Promise<Slice> {
    return parse(await this.reads.load(read), parsedEvent);
  }
}

async function parse({ rows, more }: Rows, parseEvent: ParseEvent): Promise<Slice> {
  const events: RecordedEvent[] = [];
  for (const [row, stream, revision, id, type, data, metadata] of rows) {
    // Parsing a long page at once would hold up other requests.
    const turn = events.length % 100 === 99 ? yieldIfBusy() : undefined;
    if (turn) await turn;
    events.push(parseEvent({ stream, revision, id, type, position: toPosition(row), data, metadata }));
  }
  return { events, more };
}

function rowsOf({ stream, expectedRevision, events }: EncodedAppend, lastRow: number | null): Row[] {
  if (lastRow === null) return [];
  const firstRow = lastRow - events.length + 1;
  return events.map(({ id, type, data, metadata }, at) => [
    firstRow + at,
    stream,
    expectedRevision + 1 + at,
    id,
    type,
    data,
    metadata,
  ]);
}

function rowAt(position: Position): number {
  return Number(parsePosition(position).commit);
}
