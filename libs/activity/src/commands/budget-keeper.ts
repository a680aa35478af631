import { agentStream, BudgetStops, keyOf, orgStream, usersOf, type Agent } from '@muster/agents';
import { budgetPolicies, entryIn } from '@muster/catalogue';
import { Streams, type Freshness } from '@muster/event-log';
import { Clock, isAfter, monthOf, type AgentKey, type Month, type Origin } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { activityStream, spentUnder, type Activity } from '../domain/activity';
import { budgetOf, inForce, poolIdOf, settleBudget, termsOf, type Budget } from '../domain/budget';
import type { ActivityEvent, BudgetTerms } from '../domain/events';
import type { MicroCents } from '../domain/money';
import { poolStream, spentByPool, withShare } from '../domain/pool';
import { PastActivity } from '../read-models/past-activity';

/** Keeps an agent's stop in line with its cap, whether that is its own or a policy's. */
@Injectable()
export class BudgetKeeper extends BudgetStops {
  readonly recordedIn = activityStream;

  constructor(
    private readonly streams: Streams,
    private readonly past: PastActivity,
    private readonly clock: Clock,
  ) {
    super();
  }

  async termsOf(agent: Agent, freshness: Freshness): Promise<BudgetTerms> {
    const {
      workspaceId,
      definition: { budgetPolicyId: id },
    } = agent;
    if (id === null) return termsOf(agent, undefined);
    const policy =
      freshness === 'view'
        ? await this.streams.lookUp(budgetPolicies, { workspaceId }, (listing) => entryIn(listing, id))
        : entryIn(await this.streams.current(budgetPolicies, { workspaceId }), id);
    return termsOf(agent, policy);
  }

  async budgetOf(agent: Agent, freshness: Freshness): Promise<Budget> {
    const activity = await this.streams[freshness](activityStream, keyOf(agent));
    return this.budgetAt(
      keyOf(agent),
      activity,
      await this.termsOf(agent, freshness),
      monthOf(this.clock.now()),
      freshness,
    );
  }

  async budgetAt(
    key: AgentKey,
    activity: Activity,
    terms: BudgetTerms,
    month: Month,
    freshness: Freshness,
  ): Promise<Budget> {
    return budgetOf(activity, terms, month, await this.pooledSpend(key, activity, terms, month, freshness));
  }

  async isOpen(agent: Agent, freshness: Freshness): Promise<boolean> {
    const { monthlyBudgetCents, budgetPolicyId } = agent.definition;
    return (
      (monthlyBudgetCents > 0 || budgetPolicyId !== null) &&
      (await this.budgetOf(agent, freshness)).hardStopped
    );
  }

  async wasOpen(agent: Agent, time: Date): Promise<boolean> {
    return (await this.past.stoppedIn(keyOf(agent), (event) => isAfter(event, time))) === monthOf(time);
  }

  async reconsider(agent: Agent, origin: Origin): Promise<void> {
    const [key, terms] = [keyOf(agent), await this.termsOf(agent, 'current')];
    // The pool is read inside the decision, so it is never older than the stop that is on record.
    await this.streams.execute(activityStream, key, origin, (activity, { now }) =>
      this.settle(key, activity, terms, monthOf(now), 'current'),
    );
  }

  async reconsiderIfLiving(key: AgentKey, origin: Origin): Promise<void> {
    const agent = await this.streams.current(agentStream, key);
    if (agent?.deletedAt === null) await this.reconsider(agent, origin);
  }

  /** Whether, as far as this process has seen, there is nothing to reconsider. */
  async isSettled(key: AgentKey): Promise<boolean> {
    const agent = await this.streams.view(agentStream, key);
    if (!agent) return false;
    const [activity, terms] = [
      await this.streams.view(activityStream, key),
      await this.termsOf(agent, 'view'),
    ];
    return (await this.settle(key, activity, terms, monthOf(this.clock.now()), 'view')).length === 0;
  }

  async linkedTo(workspaceId: string, policyId: string): Promise<AgentKey[]> {
    const org = await this.streams.current(orgStream, { workspaceId });
    return usersOf(org, { field: 'budgetPolicyId', id: policyId }).map((agentId) => ({
      workspaceId,
      agentId,
    }));
  }

  async reconsiderLinked(workspaceId: string, policyId: string, origin: Origin): Promise<void> {
    for (const key of await this.linkedTo(workspaceId, policyId)) await this.reconsiderIfLiving(key, origin);
  }

  private async settle(
    key: AgentKey,
    activity: Activity,
    terms: BudgetTerms,
    month: Month,
    freshness: Freshness,
  ): Promise<ActivityEvent[]> {
    return settleBudget(activity, terms, month, {
      pooled: await this.pooledSpend(key, activity, terms, month, freshness),
    });
  }

  /** With the agent's own share as it is now, which the pool may not have counted yet. Undefined outside a pool. */
  private async pooledSpend(
    { workspaceId, agentId }: AgentKey,
    activity: Activity,
    terms: BudgetTerms,
    month: Month,
    freshness: Freshness,
  ): Promise<MicroCents | undefined> {
    const id = poolIdOf(inForce(activity, terms));
    if (id === undefined) return undefined;
    const pool = await this.streams[freshness](poolStream, { workspaceId, id });
    return spentByPool(withShare(pool, { agentId, month, total: spentUnder(activity, id, month) }), month);
  }
}
