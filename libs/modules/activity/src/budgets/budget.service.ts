import { agentStream, agentStreamKey, BudgetStops, orgStream, usersOf, type Agent } from '@muster/agents';
import { Clock, isAfter, monthOf, type AgentKey, type Origin } from '@muster/domain';
import { Streams, type Freshness } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../activity';
import { PastActivity } from '../past-activity.service';
import type { Pool, Spender } from '../pools/pool';
import { PoolService } from '../pools/pool.service';
import { evaluateWithPool } from './budget.decisions';
import type { BudgetTerms } from './budget.events';
import { CapService } from './cap.service';
import { statusOf, type CapPlan } from './caps';
import { budgetOf, type Budget } from './monthly-budget';
import { poolIdOf, termsInForce } from './terms';

/** Keeps an agent's budget stop consistent with its spend and its monthly caps. */
@Injectable()
export class BudgetService extends BudgetStops {
  readonly recordedIn = activityStream;

  constructor(
    private readonly streams: Streams,
    private readonly caps: CapService,
    private readonly pools: PoolService,
    private readonly past: PastActivity,
    private readonly clock: Clock,
  ) {
    super();
  }

  async budgetOf(agent: Agent, freshness: Freshness): Promise<Budget> {
    const key = agentStreamKey(agent);
    const activity = await this.streams[freshness](activityStream, key);
    const plan = await this.caps.planFor(agent, activity, undefined, freshness);
    return this.budgetAt(plan, { key, activity }, this.clock.now(), freshness);
  }

  async budgetAt(plan: CapPlan, spender: Spender, now: Date, freshness: Freshness): Promise<Budget> {
    const budget = budgetOf(spender.activity, plan.terms, now, await this.poolOf(spender, plan.terms, freshness));
    return Object.assign(budget, { caps: (await this.caps.usagesOf(plan, spender, now, freshness)).map(statusOf) });
  }

  async isStopped(agent: Agent, freshness: Freshness): Promise<boolean> {
    const { monthlyBudgetCents, budgetPolicyId } = agent.definition;
    return (monthlyBudgetCents > 0 || budgetPolicyId !== null) && (await this.budgetOf(agent, freshness)).hardStopped;
  }

  async wasStopped(agent: Agent, time: Date): Promise<boolean> {
    return (await this.past.stoppedIn(agentStreamKey(agent), (event) => isAfter(event, time))) === monthOf(time);
  }

  async reevaluate(agent: Agent, origin: Origin): Promise<void> {
    const [key, terms] = [agentStreamKey(agent), await this.caps.termsOf(agent, 'latest')];
    await this.streams.execute(activityStream, key, origin, {
      // Read before each try, so that the pool's spend is never older than the stop in the state.
      load: (activity) => this.poolOf({ key, activity }, terms, 'latest'),
      decide: (activity, { now }, pool) => evaluateWithPool(activity, terms, now, pool),
    });
  }

  async reevaluateUnlessDeleted(key: AgentKey, origin: Origin): Promise<void> {
    const agent = await this.streams.latest(agentStream, key);
    if (agent?.deletedAt === null) await this.reevaluate(agent, origin);
  }

  /** Whether `reevaluate` would change nothing, judging by this process's cached states. */
  async isUpToDate(key: AgentKey): Promise<boolean> {
    const agent = await this.streams.cached(agentStream, key);
    if (!agent) return false;
    const activity = await this.streams.cached(activityStream, key);
    const terms = await this.caps.termsOf(agent, 'cached');
    const pool = await this.poolOf({ key, activity }, terms, 'cached');
    return evaluateWithPool(activity, terms, this.clock.now(), pool).length === 0;
  }

  async agentsUnder(workspaceId: string, policyId: string): Promise<AgentKey[]> {
    const org = await this.streams.latest(orgStream, { workspaceId });
    return usersOf(org, { field: 'budgetPolicyId', id: policyId }).map((agentId) => ({
      workspaceId,
      agentId,
    }));
  }

  async reevaluateAgentsUnder(workspaceId: string, policyId: string, origin: Origin): Promise<void> {
    for (const key of await this.agentsUnder(workspaceId, policyId)) await this.reevaluateUnlessDeleted(key, origin);
  }

  /** After a correction of what the agent spent under a policy. It may end the stop of every member of a pool. */
  async recount(key: AgentKey, policyId: string, origin: Origin): Promise<void> {
    await this.pools.count({ policyId }, { key, activity: await this.streams.latest(activityStream, key) }, origin);
    await this.reevaluateAgentsUnder(key.workspaceId, policyId, origin);
  }

  /** Undefined outside a pool. */
  private async poolOf(spender: Spender, terms: BudgetTerms, freshness: Freshness): Promise<Pool | undefined> {
    const policyId = poolIdOf(termsInForce(spender.activity, terms));
    return policyId === undefined ? undefined : this.pools.read({ policyId }, spender, freshness);
  }
}
