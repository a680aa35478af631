import { failureOf } from '../failure';
import { tell } from '../output/terminal';

/** For a command that runs until it is told to stop, which is then no failure. */
export function untilInterrupted(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      interrupted.abort();
      // A write to a reader that has stalled would never end.
      setTimeout(() => process.exit(), 1_000);
    });
  }
  return interrupted.signal;
}

/** Tells once of each outage, and of its end. */
export class OutageNotice {
  private isDown = false;

  down(cause: unknown): void {
    if (!this.isDown) void tell([`${failureOf(cause).message} Trying again…`]);
    this.isDown = true;
  }

  up(): void {
    if (this.isDown) void tell(['Connected again.']);
    this.isDown = false;
  }
}
