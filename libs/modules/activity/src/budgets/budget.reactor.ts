import { agentStream, changesBudget, type AgentEvent } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { budgetPolicyStream, findEntry, type BudgetPolicySaved } from '@muster/catalogue';
import { agentKeyOf, categoryOf, originCausedBy, workspaceIdOf, type Month, type Origin } from '@muster/domain';
import { Streams, type Freshness, type LoggedEvent } from '@muster/event-store';
import type { Reactor } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { activityStream, type ActivityEvent } from '../activity';
import { poolStream, spentByPool } from '../pools/pool';
import { PoolService } from '../pools/pool.service';
import { BudgetService } from './budget.service';
import { hasReachedPercent } from './monthly-budget';

type TriggerEvent = AgentEvent | ActivityEvent | { type: 'BudgetPolicySaved'; data: BudgetPolicySaved };

/** Of the tasks in one batch that have the same name, only the last is run. */
type Task<Input = void> = [name: string, run: (input: Input) => Promise<void>];

/**
 * Adds spend to pools, stops a pool's members, and re-evaluates budgets after edits in case their process crashed. An
 * event only triggers it: it decides on the latest state.
 */
@Injectable()
export class BudgetReactor implements Reactor<TriggerEvent> {
  readonly name = 'budget-stops';
  readonly streams = [agentStream, activityStream, budgetPolicyStream];
  /** Low, because members of a pool that take no holds keep spending until this reactor has stopped them. */
  readonly maxBatchDelayMs = 50;

  constructor(
    private readonly store: Streams,
    private readonly budgets: BudgetService,
    private readonly pools: PoolService,
  ) {}

  async react(events: LoggedEvent<TriggerEvent>[]): Promise<void> {
    // The counts run side by side, so that a pool takes them in one append, and is then checked once.
    const counts = new Map(events.flatMap((event) => this.countsFor(event)));
    const others = new Map(events.flatMap((event) => this.tasksFor(event)));
    if (counts.size > 0) {
      const freshness = await this.store.upToDateFreshness();
      await mapConcurrently([...counts.values()], (count) => count(freshness));
    }
    for (const task of others.values()) await task();
  }

  /** Counts under every policy, so that one which later becomes pooled starts from the right total. */
  private countsFor(event: LoggedEvent<TriggerEvent>): Task<Freshness>[] {
    if (event.type !== 'RunLogged' || event.data.budgetPolicyId === null || event.data.addedCostCents <= 0) return [];
    const [key, policyId] = [agentKeyOf(event), event.data.budgetPolicyId];
    const count = async (freshness: Freshness): Promise<void> => {
      const activity = await this.store[freshness](activityStream, key);
      await this.pools.count({ policyId }, { key, activity }, originCausedBy(event, this.name));
    };
    return [[`${event.stream}:${policyId}`, count]];
  }

  private tasksFor(event: LoggedEvent<TriggerEvent>): Task[] {
    const origin = originCausedBy(event, this.name);
    if (event.type === 'BudgetPolicySaved') {
      const { id } = event.data;
      return [[`${event.stream}:${id}`, () => this.budgets.reevaluateAgentsUnder(workspaceIdOf(event), id, origin)]];
    }
    if (event.type === 'RunLogged') {
      const { budgetPolicyId: id, month, addedCostCents } = event.data;
      if (id === null || addedCostCents === 0) return [];
      const key = agentKeyOf(event);
      return addedCostCents < 0
        ? [[`${event.stream}:${id}`, () => this.budgets.recount(key, id, origin)]]
        : [[`pool ${key.workspaceId}:${id}:${month}`, () => this.stopMembers(key.workspaceId, id, month, origin)]];
    }
    const isEdit = categoryOf(event.stream) === agentStream.category && changesBudget(event as AgentEvent);
    return isEdit ? [[event.stream, () => this.budgets.reevaluateUnlessDeleted(agentKeyOf(event), origin)]] : [];
  }

  /** Warns or stops a pool's members, if it has reached its threshold. */
  private async stopMembers(workspaceId: string, id: string, month: Month, origin: Origin): Promise<void> {
    const freshness = await this.store.upToDateFreshness();
    const pool = await this.store[freshness](poolStream, { workspaceId, id });
    const policy = findEntry(await this.store[freshness](budgetPolicyStream, { workspaceId }), id);
    if (
      policy?.scope !== 'pooled' ||
      !hasReachedPercent(spentByPool(pool, month), policy.monthlyBudgetCents, policy.softThresholdPercent)
    )
      return;
    const members = await this.budgets.agentsUnder(workspaceId, id);
    await Promise.all(
      members.map(async (member) => {
        if (!(await this.budgets.isUpToDate(member))) await this.budgets.reevaluateUnlessDeleted(member, origin);
      }),
    );
  }
}
