import { agentStreamKey, type Agent } from '@muster/agents';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import type { Activity } from '../activity';
import { BudgetService } from '../budgets/budget.service';
import { CapService } from '../budgets/cap.service';
import type { Budget } from '../budgets/monthly-budget';
import { CanaryGuard } from '../canaries/canary-guard.service';
import { PoolService } from '../pools/pool.service';
import { CancelService } from '../stopping/cancel.service';
import type { Directive } from '../stopping/directive';
import { StopService } from '../stopping/stop.service';
import type { Run } from './run';
import { RunViews, type RunView } from './run-view.service';
import type { RunChange } from './run.decisions';

export interface ReportReceipt {
  run: RunView;
  budget: Budget;
  directive: Directive;
  /** Says where the stored run differs from what was reported. */
  warnings: string[];
}

/** What follows every report and settlement: it tells the run's tree, pools and canary, and builds the answer. */
@Injectable()
export class RunReceipts {
  constructor(
    private readonly caps: CapService,
    private readonly budgets: BudgetService,
    private readonly pools: PoolService,
    private readonly cancellations: CancelService,
    private readonly canaries: CanaryGuard,
    private readonly stops: StopService,
    private readonly views: RunViews,
  ) {}

  async after(caller: Caller, agent: Agent, activity: Activity, change: RunChange): Promise<ReportReceipt> {
    const { run, budget, directive } = await this.followUp(caller, agent, activity, change);
    return { warnings: change.warnings, run: await this.views.of(caller, agent.id, run), budget, directive };
  }

  /** For several changes of one agent's runs, in order. `activity` includes them all. The result is by run id. */
  async directivesAfter(
    caller: Caller,
    agent: Agent,
    activity: Activity,
    changes: RunChange[],
  ): Promise<Map<string, Directive>> {
    const revived = new Set(changes.flatMap(({ run, isRevived }) => (isRevived ? run.id : [])));
    const latest = new Map(changes.map((change) => [change.run.id, change]));
    const directives = new Map<string, Directive>();
    let shared: Budget | undefined;
    for (const [runId, change] of latest) {
      const { run } = change;
      if (shared && !run.child && !run.isCanary && !revived.has(runId)) {
        directives.set(runId, await this.stops.directiveFor(agent, run, 'cached', shared));
        continue;
      }
      const { budget, directive } = await this.followUp(caller, agent, activity, {
        ...change,
        isRevived: revived.has(runId),
      });
      // With no cap on runs, the agent's other root runs have the same budget, and nothing more to tell its pool.
      if (!run.child && budget.caps.every(({ period }) => period !== 'run')) shared = budget;
      directives.set(runId, directive);
    }
    return directives;
  }

  private async followUp(
    caller: Caller,
    agent: Agent,
    activity: Activity,
    change: RunChange,
  ): Promise<{ run: Run; budget: Budget; directive: Directive }> {
    const { now, isRevived } = change;
    const key = agentStreamKey(agent);
    const run = isRevived ? await this.cancellations.afterRevival(caller, key, change.run) : change.run;
    if (run.isCanary) await this.canaries.enforce(agent, activity, caller);
    const plan = await this.caps.planFor(agent, activity, run, 'cached');
    const capped = plan.pools.filter(({ caps }) => caps.length > 0);
    await Promise.all(capped.map(({ pool }) => this.pools.count(pool, { key, activity, run }, caller)));
    const budget = await this.budgets.budgetAt(plan, { key, activity, run }, now, 'cached');
    return { run, budget, directive: await this.stops.directiveFor(agent, run, 'cached', budget) };
  }
}
