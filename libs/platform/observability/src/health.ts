import { withTimeout } from '@muster/async';
import { Settings } from '@muster/config';
import { EventLog, LogSubscription } from '@muster/event-store';
import { pick } from '@muster/json';
import { Projections, type ProjectionStatus } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { Db } from 'mongodb';

const PROBE_TIMEOUT_MS = 1_000;
const PROBE_SHARED_MS = 100;

export interface Readiness {
  status: 'ready' | 'not_ready';
  stores: { eventLog: 'up' | 'down'; mongodb: 'up' | 'down' };
  /** Empty while a store is down. The cause of a failure is at /v1/admin/projections. */
  projections: Pick<ProjectionStatus, 'name' | 'state' | 'lagMs' | 'percent'>[];
}

@Injectable()
export class Health {
  private probing?: Promise<boolean>;

  constructor(
    private readonly log: EventLog,
    private readonly subscription: LogSubscription,
    private readonly db: Db,
    private readonly projections: Projections,
    private readonly settings: Settings,
  ) {}

  async readiness(): Promise<Readiness> {
    const [isWritable = false, pong, statuses = []] = await Promise.all([
      answerOf(this.probeLog()),
      answerOf(this.db.command({ ping: 1 })),
      answerOf(this.projections.status()),
    ]);
    const isLogUp = isWritable && this.subscription.disconnectedForMs === 0;
    // No request waits for a reactor, so an outage of reactors must not take other roles out of service.
    const needed = statuses.filter(({ kind }) => kind === 'projection' || this.settings.roles.includes('reactor'));
    // A degraded projection still serves the other workspaces, so the process must stay in service.
    const areServing = needed.every(({ state }) => state === 'live' || state === 'degraded');
    const isReady = isLogUp && statuses.length > 0 && areServing;
    return {
      status: isReady ? 'ready' : 'not_ready',
      stores: { eventLog: isLogUp ? 'up' : 'down', mongodb: pong ? 'up' : 'down' },
      projections: statuses.map((status) => pick(status, ['name', 'state', 'lagMs', 'percent'])),
    };
  }

  private probeLog(): Promise<boolean> {
    this.probing ??= this.log
      .probe()
      .then(() => true)
      .finally(() => setTimeout(() => (this.probing = undefined), PROBE_SHARED_MS).unref());
    return this.probing;
  }
}

function answerOf<T>(probe: Promise<T>): Promise<T | undefined> {
  return withTimeout(PROBE_TIMEOUT_MS, probe, () => new Error('Timed out.')).catch(() => undefined);
}
