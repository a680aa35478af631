import type { ModuleManifest } from '@muster/cqrs';
import { activityStream } from './activity';
import { ActivityProjection } from './activity.projection';
import { BudgetStopJob } from './budgets/budget-stop.job';
import { BudgetReactor } from './budgets/budget.reactor';
import { budgetsFeature } from './budgets/budgets.feature';
import { canariesFeature } from './canaries/canaries.feature';
import { correctionsFeature } from './corrections/corrections.feature';
import { runContextStream } from './dispatch/dispatch.decisions';
import { dispatchFeature } from './dispatch/dispatch.feature';
import { holdsFeature } from './holds/holds.feature';
import { PastActivity } from './past-activity.service';
import { poolStream } from './pools/pool';
import { PoolService } from './pools/pool.service';
import { presenceFeature } from './presence/presence.feature';
import { PriceService } from './prices/price.service';
import { RunIndex } from './run-index/run-index.service';
import { RunTokens } from './run-tokens/run-tokens.service';
import { runTreeStream } from './run-trees/run-tree.decisions';
import { RunTreeService } from './run-trees/run-tree.service';
import { runsFeature } from './runs/runs.feature';
import { spendFeature } from './spend/spend.feature';
import { emergencyStopStream } from './stopping/emergency-stop.decisions';
import { stoppingFeature } from './stopping/stopping.feature';
import { UptimeJob } from './watchdog/uptime.job';
import { UptimeService } from './watchdog/uptime.service';
import { Watchdog } from './watchdog/watchdog.job';

export const activityModule: ModuleManifest = {
  features: [
    budgetsFeature,
    canariesFeature,
    correctionsFeature,
    dispatchFeature,
    holdsFeature,
    presenceFeature,
    runsFeature,
    spendFeature,
    stoppingFeature,
  ],
  providers: [PastActivity, PoolService, PriceService, RunIndex, RunTokens, RunTreeService, UptimeService],
  streams: [activityStream, emergencyStopStream, poolStream, runContextStream, runTreeStream],
  projections: [ActivityProjection],
  reactors: [BudgetReactor],
  jobs: [BudgetStopJob, UptimeJob, Watchdog],
};
