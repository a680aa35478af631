import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { sleep, untilNextTick } from '@muster/async';
import { messageOf, Unavailable } from '@muster/domain';
import type { EventAddress, EventReader, LogSubscription } from '@muster/event-store';
import type { Logger } from '@muster/logging';
import type { ClientSession, Db } from 'mongodb';
import { LEASE_MS, LeaseLost, leaseToTakeOver, type Lease } from './lease';
import type { Leases } from './leases';
import { withMongoTimeout } from './mongo';

const STANDBY_MS = 250;

/** After a failure or a hand-over, give the other processes the first chance. */
const AFTER_FAILURE_MS = 600;

/** Work that is still running this long after its lease ended is abandoned. The epoch stops it from committing. */
const GRACE_MS = 2_000;

const CLEAN_UP_EVERY_MS = 20_000;

/** A process that could not do the work does not ask for its share of it again for this long. */
const UNFIT_MS = 30_000;

export interface HeldLease {
  ended: AbortSignal;
  epoch: number;
  session: ClientSession;
  /** Reports that the work is blocked at an event, so that a process which can read it takes over the lease. */
  reportUnreadable: (event: EventAddress) => void;
}

export interface LeasedWork {
  name: string;
  /** The leases, with this one, that the processes share out evenly: the partitions of one projection. */
  group?: string[];
  run(lease: HeldLease): Promise<void>;
  cleanUp?(): Promise<void>;
}

export class LeaseHolder {
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private lastLoggedCause?: string;
  private unfitAt = -Infinity;

  constructor(
    private readonly leases: Leases,
    private readonly work: LeasedWork,
    private readonly services: {
      db: Db;
      subscription: LogSubscription;
      reader: EventReader;
      logger: Logger;
    },
  ) {
    this.running = this.run();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    while (await sleep(await this.tryToHold(), this.stopping.signal));
  }

  private async tryToHold(): Promise<number> {
    const { name, group: names = [name] } = this.work;
    try {
      const group = await withMongoTimeout(Promise.all(names.map((each) => this.leases.read(each))), LEASE_MS);
      const lease = group[names.indexOf(name)];
      if (!lease || lease.isExpired || lease.holder === this.leases.holder) {
        if (await this.acquireAndHold()) return AFTER_FAILURE_MS;
      } else if (await this.shouldTakeOver(lease, group)) await withMongoTimeout(this.leases.request(lease));
      return untilNextTick(STANDBY_MS);
    } catch (error) {
      this.logFailure(error);
      if (error instanceof Unavailable && error.code === 'projector_failed') this.unfitAt = performance.now();
      return error instanceof LeaseLost ? 0 : AFTER_FAILURE_MS;
    }
  }

  /** If the holder is blocked at an event that this process can read, or has more than its share. */
  private async shouldTakeOver(lease: Lease, group: (Lease | undefined)[]): Promise<boolean> {
    const { unreadable = [] } = lease;
    if (unreadable.length > 0) {
      const readable = await Promise.all(unreadable.map((event) => this.services.reader.canDecode(event)));
      if (readable.includes(true)) return true;
    }
    return performance.now() - this.unfitAt > UNFIT_MS && leaseToTakeOver(group, this.leases.holder) === lease;
  }

  private async acquireAndHold(): Promise<boolean> {
    const session = this.services.db.client.startSession();
    try {
      const epoch = session.id && (await withMongoTimeout(this.leases.acquire(this.work.name, session.id), LEASE_MS));
      if (epoch !== undefined) await this.hold(epoch, session);
      return epoch !== undefined;
    } finally {
      await withMongoTimeout(session.endSession(), LEASE_MS).catch(() => undefined);
    }
  }

  private async hold(epoch: number, session: ClientSession): Promise<void> {
    const [{ subscription }, { leases }, { name }] = [this.services, this, this.work];
    const ended = new AbortController();
    const end = (): void => ended.abort();
    subscription.once('reset', end);
    this.stopping.signal.addEventListener('abort', end);
    if (this.stopping.signal.aborted) end();

    const upkeep = [
      this.repeat(LEASE_MS / 4, ended, async () => {
        if (!(await withMongoTimeout(leases.renew(name, epoch), LEASE_MS).catch(() => false))) end();
      }),
      this.repeat(CLEAN_UP_EVERY_MS, ended, () => withMongoTimeout(this.work.cleanUp?.() ?? Promise.resolve())),
    ];
    const reportUnreadable = (event: EventAddress): void => {
      this.unfitAt = performance.now();
      withMongoTimeout(leases.reportUnreadable(name, epoch, event)).catch((error: unknown) => this.logFailure(error));
    };
    try {
      const serving = this.work.run({ ended: ended.signal, epoch, session, reportUnreadable });
      await Promise.race([serving, graceAfter(ended.signal)]);
    } finally {
      end();
      subscription.off('reset', end);
      this.stopping.signal.removeEventListener('abort', end);
      await Promise.all(upkeep);
      await withMongoTimeout(leases.release(name, epoch), LEASE_MS).catch(() => undefined);
    }
  }

  private async repeat(everyMs: number, { signal }: AbortController, task: () => Promise<void>): Promise<void> {
    while (await sleep(untilNextTick(everyMs), signal)) await task().catch((error: unknown) => this.logFailure(error));
  }

  private logFailure(error: unknown): void {
    const cause = error instanceof LeaseLost ? 'lost the lease' : messageOf((error as Error).cause ?? error);
    if (cause === this.lastLoggedCause) return;
    this.lastLoggedCause = cause;
    const [{ logger }, work] = [this.services, this.work.name];
    if (error instanceof LeaseLost || error instanceof Unavailable)
      logger.warn({ work, cause }, 'background work stopped, and will be tried again');
    else logger.error({ work, cause, err: error }, 'background work failed');
  }
}

async function graceAfter(ended: AbortSignal): Promise<void> {
  if (!ended.aborted) await once(ended, 'abort');
  await delay(GRACE_MS, undefined, { ref: false });
}
