import { EventLog, IDENTITY_STREAM, LogTail, within } from '@muster/event-log';
import { pick } from '@muster/kernel';
import { Projections, type ProjectionStatus } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { Db } from 'mongodb';

const PROBE_TIMEOUT_MS = 1_000;

export interface Readiness {
  status: 'ready' | 'not_ready';
  stores: { eventLog: 'up' | 'down'; mongodb: 'up' | 'down' };
  /** Empty while a store is down. The cause of a failure is at /v1/admin/projections. */
  projections: Pick<ProjectionStatus, 'name' | 'state' | 'lagMs' | 'percent'>[];
}

@Injectable()
export class Health {
  constructor(
    private readonly log: EventLog,
    private readonly tail: LogTail,
    private readonly db: Db,
    private readonly projections: Projections,
  ) {}

  async readiness(): Promise<Readiness> {
    const [logRead, pong, statuses = []] = await Promise.all([
      answerOf(this.log.readStream(IDENTITY_STREAM, { limit: 1 })),
      answerOf(this.db.command({ ping: 1 })),
      answerOf(this.projections.status()),
    ]);
    const isLogUp = logRead !== undefined && this.tail.blindForMs === 0;
    const isReady = isLogUp && statuses.length > 0 && statuses.every(({ state }) => state === 'live');
    return {
      status: isReady ? 'ready' : 'not_ready',
      stores: { eventLog: isLogUp ? 'up' : 'down', mongodb: pong ? 'up' : 'down' },
      projections: statuses.map((status) => pick(status, ['name', 'state', 'lagMs', 'percent'])),
    };
  }
}

function answerOf<T>(probe: Promise<T>): Promise<T | undefined> {
  return within(PROBE_TIMEOUT_MS, probe, () => new Error('Timed out.')).catch(() => undefined);
}
