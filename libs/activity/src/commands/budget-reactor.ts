import { agentStream, changesBudget, type AgentEvent } from '@muster/agents';
import { budgetPolicies, entryIn, type BudgetPolicySaved } from '@muster/catalogue';
import { Streams, type Logged } from '@muster/event-log';
import { agentKeyOf, categoryOf, originAfter, workspaceOf, type Origin } from '@muster/kernel';
import type { Reactor } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { activityStream, spentUnder } from '../domain/activity';
import { reaches } from '../domain/budget';
import type { ActivityEvent } from '../domain/events';
import { countShare, poolStream, spentByPool } from '../domain/pool';
import { BudgetKeeper } from './budget-keeper';

type BudgetEvent = AgentEvent | ActivityEvent | { type: 'BudgetPolicySaved'; data: BudgetPolicySaved };

/**
 * Counts spend into its pool and stops the pool's members, and finishes what a crash after an edit left
 * undone. An event only says where to look: every decision is made on the log as it is now.
 */
@Injectable()
export class BudgetReactor implements Reactor<BudgetEvent> {
  readonly name = 'budget-stops';
  readonly streams = [agentStream, activityStream, budgetPolicies];
  /** A pool's members go on spending until this has stopped them. */
  readonly maxRestMs = 50;

  constructor(
    private readonly folds: Streams,
    private readonly keeper: BudgetKeeper,
  ) {}

  async react(events: Logged<BudgetEvent>[]): Promise<void> {
    const chores = new Map(events.flatMap((event) => this.choresAfter(event)));
    for (const chore of chores.values()) await chore();
  }

  /** Each under a key, so that a batch does the same chore once. */
  private choresAfter(event: Logged<BudgetEvent>): [string, () => Promise<void>][] {
    const origin = originAfter(event, this.name);
    if (event.type === 'BudgetPolicySaved') {
      const { id } = event.data;
      return [[`${event.stream}:${id}`, () => this.keeper.reconsiderLinked(workspaceOf(event), id, origin)]];
    }
    if (event.type === 'RunLogged') {
      const { budgetPolicyId: id, month, addedCostCents } = event.data;
      if (id === null || addedCostCents === 0) return [];
      return [[`${event.stream}:${id}:${month}`, () => this.count(event, id, month, origin)]];
    }
    const isEdit = categoryOf(event.stream) === agentStream.category && changesBudget(event as AgentEvent);
    return isEdit ? [[event.stream, () => this.keeper.reconsiderIfLiving(agentKeyOf(event), origin)]] : [];
  }

  /** Whatever the policy's scope, so that one which becomes pooled starts from what its agents have spent. */
  private async count(event: Logged<BudgetEvent>, id: string, month: string, origin: Origin): Promise<void> {
    const { workspaceId, agentId } = agentKeyOf(event);
    const total = spentUnder(await this.folds.current(activityStream, { workspaceId, agentId }), id, month);
    const { state: pool } = await this.folds.execute(poolStream, { workspaceId, id }, origin, (held) =>
      countShare(held, { agentId, month, total }),
    );

    const policy = entryIn(await this.folds.current(budgetPolicies, { workspaceId }), id);
    if (
      policy?.scope !== 'pooled' ||
      !reaches(spentByPool(pool, month), policy.monthlyBudgetCents, policy.softThresholdPercent)
    )
      return;
    const members = await this.keeper.linkedTo(workspaceId, id);
    await Promise.all(
      members.map(async (member) => {
        if (!(await this.keeper.isSettled(member))) await this.keeper.reconsiderIfLiving(member, origin);
      }),
    );
  }
}
