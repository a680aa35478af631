import { Refused, Unavailable } from '@muster/kernel';

export interface LaneLimits {
  running: number;
  /** In units of weight, as is the next. */
  waiting: number;
  waitingInAll: number;
}

interface Waiter {
  weight: number;
  resolve(): void;
  reject(error: Error): void;
}

interface Lane {
  running: number;
  waiters: Waiter[];
  waiting: number;
}

/** Lets a few requests of each lane run at once, so that a crowded lane delays only itself. */
export class Lanes {
  private readonly lanes = new Map<string, Lane>();
  private waiting = 0;

  constructor(private readonly limits: LaneLimits) {}

  /** Resolves when it is the request's turn. It must then `leave`. */
  async enter(name: string, weight: number): Promise<void> {
    const lane = this.lanes.get(name) ?? { running: 0, waiters: [], waiting: 0 };
    this.lanes.set(name, lane);
    if (lane.running < this.limits.running) {
      lane.running++;
      return;
    }
    if (lane.waiting + weight > this.limits.waiting) {
      throw new Refused(
        'rate_limited',
        'workspace_busy',
        'Too many such requests of this workspace are waiting.',
      );
    }
    if (this.waiting + weight > this.limits.waitingInAll) {
      throw new Unavailable('overloaded', 'Too many requests are waiting.');
    }
    this.weigh(lane, weight);
    await new Promise<void>((resolve, reject) => lane.waiters.push({ weight, resolve, reject })).finally(() =>
      this.weigh(lane, -weight),
    );
  }

  /** Those who wait behind an outage fail with it, rather than each waiting for a time-out of its own. */
  leave(name: string, outage?: Unavailable): void {
    const lane = this.lanes.get(name) as Lane;
    if (outage) for (const waiter of lane.waiters.splice(0)) waiter.reject(outage);
    const next = lane.waiters.shift();
    if (next) next.resolve();
    else if (--lane.running === 0) this.lanes.delete(name);
  }

  private weigh(lane: Lane, change: number): void {
    lane.waiting += change;
    this.waiting += change;
  }
}
