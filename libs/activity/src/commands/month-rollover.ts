import { agentIn, keyOf } from '@muster/agents';
import { Clock, Ids, monthOf, type Origin } from '@muster/kernel';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { activityProjection } from '../read-models/activity.projection';
import { BudgetKeeper } from './budget-keeper';
import { Patrol } from './patrol';

const PER_ROUND = 200;

/** A stop ends with its month by itself. This only records that, for those who follow the events. */
@Injectable()
export class MonthRollover extends Patrol {
  readonly name = 'month-rollover';

  constructor(
    private readonly projections: Projections,
    private readonly keeper: BudgetKeeper,
    private readonly clock: Clock,
    ids: Ids,
  ) {
    super(ids);
  }

  async round(origin: Origin): Promise<void> {
    const filter = { deleted: false, stoppedIn: { $lt: monthOf(this.clock.now()) } };
    const stopped = await this.projections.read(activityProjection, {}, ({ presence }) =>
      presence.find(filter, { limit: PER_ROUND }).toArray(),
    );
    for (const doc of stopped) await this.keeper.reconsiderIfLiving(keyOf(agentIn(doc)), origin);
  }
}
