/** The latest place in the log that this client has written to, which its reads must include. */
export class Position {
  private latest?: string;

  get headers(): Record<string, string> {
    return this.latest === undefined ? {} : { 'x-min-position': this.latest };
  }

  /** Answers to parallel writes arrive in any order. Within one log, positions sort as text. */
  advance(position: string | null): void {
    if (position === null) return;
    const isSameLog = this.latest?.split('.')[0] === position.split('.')[0];
    if (!isSameLog || position > (this.latest ?? '')) this.latest = position;
  }

  /** Whether there was one. */
  forget(): boolean {
    const had = this.latest !== undefined;
    this.latest = undefined;
    return had;
  }
}
