import type { Position, RecordedEvent } from '../event-log';

const MAX_BYTES = 24 * 1024 * 1024;

/** A buffer of the log's newest events, so that readers who keep up need not query the log. */
export class RecentEvents {
  private events: RecordedEvent[] = [];
  private bytes = 0;

  constructor(private start: Position) {}

  add(event: RecordedEvent): void {
    this.events.push(event);
    this.bytes += event.bytes;
    if (this.bytes > MAX_BYTES) this.dropOldest();
  }

  reachesBackTo(position: Position): boolean {
    return position >= this.start;
  }

  after(position: Position, limit: number): RecordedEvent[] {
    const next = this.events.findLastIndex((event) => event.position <= position) + 1;
    return this.events.slice(next, next + limit);
  }

  private dropOldest(): void {
    for (const dropped of this.events.splice(0, Math.ceil(this.events.length / 8))) {
      this.bytes -= dropped.bytes;
      this.start = dropped.position;
    }
  }
}
