import type { Position, RecordedEvent } from '../port';

const MAX_BYTES = 8 * 1024 * 1024;

/** The newest events of the log, without a gap, so that followers who keep up need not read it. */
export class RecentEvents {
  private events: RecordedEvent[] = [];
  private bytes = 0;

  /** Every event after `start` is here. */
  constructor(private start: Position) {}

  add(event: RecordedEvent): void {
    this.events.push(event);
    this.bytes += event.bytes;
    if (this.bytes > MAX_BYTES) this.dropOlderHalf();
  }

  /** Undefined when the events just after that position are no longer here. */
  after(position: Position, limit: number): RecordedEvent[] | undefined {
    if (position < this.start) return undefined;
    const next = this.events.findLastIndex((event) => event.position <= position) + 1;
    return this.events.slice(next, next + limit);
  }

  private dropOlderHalf(): void {
    for (const dropped of this.events.splice(0, Math.ceil(this.events.length / 2))) {
      this.bytes -= dropped.bytes;
      this.start = dropped.position;
    }
  }
}
