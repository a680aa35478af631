import { Signal, type LogTail, type Mark } from '@muster/event-log';

const REST_MS_PER_EVENT = 4;
const MAX_REST_MS = 400;

/** A log that has not grown for this long gives no reason to wait. */
const QUIET_MS = 50;

/**
 * A commit costs as much as dozens of events, so a busy projector rests between batches to let the next
 * one grow. An idle one hardly rests, and a read that waits for it ends the rest at once.
 */
export class Pace {
  /** Notified whenever reads may see more. */
  readonly advanced = new Signal();
  private readonly wanted = new Signal();
  private waiting = 0;

  constructor(
    private readonly tail: Pick<LogTail, 'head'>,
    private readonly maxRestMs = MAX_REST_MS,
  ) {}

  async restAfter(events: number, ended: AbortSignal): Promise<void> {
    const until = performance.now() + Math.min(this.maxRestMs, events * REST_MS_PER_EVENT);
    let seen: Mark | undefined;
    while (this.waiting === 0 && this.tail.head !== seen && performance.now() < until) {
      seen = this.tail.head;
      await this.wanted.wait(Math.min(QUIET_MS, until - performance.now()), ended);
    }
  }

  /** Waits for the next commit of this process's projector, or for the time to pass. */
  async hurry(timeoutMs: number): Promise<void> {
    this.waiting++;
    this.wanted.notify();
    await this.advanced.wait(timeoutMs);
    this.waiting--;
  }
}
