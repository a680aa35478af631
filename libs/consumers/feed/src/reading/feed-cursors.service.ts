import { Refused, Unavailable } from '@muster/domain';
import {
  EventReader,
  isPosition,
  LogSubscription,
  READ_WAIT_MS,
  type LogPointer,
  type Position,
} from '@muster/event-store';
import { Injectable } from '@nestjs/common';

const CURSOR = /^([0-9a-f]{12})\.([0-9a-f]{32})\.([0-9a-f-]{36})$/;

export function cursorOf({ logId, position, eventId }: LogPointer): string {
  return `${logId}.${position}.${eventId}`;
}

@Injectable()
export class FeedCursors {
  private runningRead?: Promise<Position>;
  private nextRead?: Promise<Position>;

  constructor(
    private readonly reader: EventReader,
    private readonly logSubscription: LogSubscription,
  ) {}

  /** A pointer past every write that any process has acknowledged. */
  async now(): Promise<LogPointer> {
    const end = await (this.nextRead ??= this.queueReadOfEnd());
    if (await this.logSubscription.waitUntilReached(end, READ_WAIT_MS)) return this.logSubscription.head;
    throw new Unavailable('feed_behind', 'This process has not caught up with the event log yet.');
  }

  /** Returns undefined for the start of the log. `path` names the request field in an error. */
  async resolve(cursor: string | undefined, path: string): Promise<LogPointer | undefined> {
    const now = await this.now();
    if (cursor === undefined) return undefined;
    if (cursor === 'now') return now;

    const pointer = parseCursor(cursor);
    if (!pointer) throw Refused.field(path, 'is not a cursor of the event feed', 'invalid_cursor');
    const remedy = 'start again from the snapshot';
    if (pointer.logId !== now.logId)
      throw Refused.field(
        path,
        `comes from another event log, as after a move to a new store; ${remedy}`,
        'foreign_cursor',
      );
    if (await this.logSubscription.logContains(pointer)) return pointer;
    throw Refused.field(
      path,
      `names an event that the log no longer holds, as after a restore; ${remedy}`,
      'lost_cursor',
    );
  }

  /** For a cursor that is stored in the log. After a move to another store, it finds the event by its id. */
  async recover(cursor: string): Promise<LogPointer | undefined> {
    const pointer = parseCursor(cursor);
    if (!pointer || (await this.logSubscription.logContains(pointer))) return pointer;
    for await (const event of this.reader.all())
      if (event.id === pointer.eventId) return this.logSubscription.pointerTo(event);
    return undefined;
  }

  /** A read in progress may miss the caller's last write, so all who ask meanwhile share the next read. */
  private async queueReadOfEnd(): Promise<Position> {
    try {
      await this.runningRead;
    } finally {
      this.nextRead = undefined;
    }
    return (this.runningRead = this.reader.lastPosition().finally(() => (this.runningRead = undefined)));
  }
}

function parseCursor(cursor: string): LogPointer | undefined {
  const [, logId = '', position = '', eventId = ''] = CURSOR.exec(cursor) ?? [];
  return isPosition(position) ? { logId, position, eventId } : undefined;
}
