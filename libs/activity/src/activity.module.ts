import { BudgetStops } from '@muster/agents';
import { Projections } from '@muster/projections';
import { Global, Module } from '@nestjs/common';
import { BudgetKeeper } from './commands/budget-keeper';
import { ReportRunHandler } from './commands/report-run';
import { PresenceController } from './http/presence.controller';
import { RunsController } from './http/runs.controller';
import { activityProjection } from './read-models/activity.projection';
import { GetBudgetHandler, ListPresenceHandler } from './read-models/presence-queries';
import { RunMemory } from './read-models/run-memory';
import { GetRunHandler, ListRunsHandler } from './read-models/run-queries';

/** Global, since the agents' capability needs its `BudgetStops` and must not import it. */
@Global()
@Module({
  controllers: [RunsController, PresenceController],
  providers: [
    BudgetKeeper,
    { provide: BudgetStops, useExisting: BudgetKeeper },
    RunMemory,
    ReportRunHandler,
    GetRunHandler,
    ListRunsHandler,
    ListPresenceHandler,
    GetBudgetHandler,
  ],
  exports: [BudgetStops],
})
export class ActivityModule {
  constructor(projections: Projections, budget: BudgetKeeper) {
    projections.add(activityProjection);
    projections.addReactor(budget);
  }
}
