import { Settings } from '@muster/config';
import { Clock } from '@muster/domain';
import { EventLog } from '@muster/event-store';
import { withMongoTimeout } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { Db, type Collection } from 'mongodb';

/** Longer than a hand-over between processes. Runtimes' own retries cover shorter gaps. */
const OUTAGE_MS = 10_000;

const HAD_GAP = { $gt: ['$$NOW', { $add: [{ $ifNull: ['$confirmedAt', '$$NOW'] }, OUTAGE_MS] }] };

interface UptimeDoc {
  _id: 'watchdog';
  /** By MongoDB's clock. */
  confirmedAt: Date;
  since: Date;
}

/** Tracks since when Muster has been accepting reports, so that the watchdog does not blame runs for an outage. */
@Injectable()
export class UptimeService {
  private readonly records: Collection<UptimeDoc>;
  private readonly startedAt: Date;

  constructor(
    db: Db,
    private readonly log: EventLog,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {
    this.records = db.collection('listening');
    this.startedAt = clock.now();
  }

  /** The start of the current uptime. A process that takes no reports goes by what the others have confirmed. */
  async since(): Promise<Date> {
    if (this.settings.roles.includes('api')) return this.confirm();
    const record = await withMongoTimeout(this.records.findOne({ _id: 'watchdog', $expr: { $not: HAD_GAP } }));
    return record?.since ?? this.clock.now();
  }

  /** Records that reports are accepted now, and returns since when. Throws while the log cannot be written. */
  async confirm(): Promise<Date> {
    await this.log.probe();
    const now = this.clock.now();
    const since = { $cond: [HAD_GAP, now, { $min: [now, { $ifNull: ['$since', this.startedAt] }] }] };
    const record = await withMongoTimeout(
      this.records.findOneAndUpdate({ _id: 'watchdog' }, [{ $set: { since, confirmedAt: '$$NOW' } }], {
        upsert: true,
        returnDocument: 'after',
      }),
    );
    return record?.since ?? now;
  }
}
