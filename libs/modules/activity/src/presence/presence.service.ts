import {
  agentStreamKey,
  lifecycleOf,
  PastAgents,
  PastLists,
  type Agent,
  type Definition,
  type Lifecycle,
} from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { budgetPolicyStream, findEntry, type BudgetPolicyTerms, type CatalogueState } from '@muster/catalogue';
import { foldCase, monthOf, qualifiedId, type Month } from '@muster/domain';
import { EventReader } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { ActivityProjection } from '../activity.projection';
import { BudgetService } from '../budgets/budget.service';
import { toCents } from '../money';
import { PastActivity } from '../past-activity.service';
import { deriveAgentLiveState, sortPriority, type AgentLiveState } from './live-state';
import type { RunSummary } from './run-summary';

export interface Presence extends Lifecycle {
  agentId: string;
  name: string;
  title: string;
  role: Definition['role'];
  reportsTo: string | null;
  liveState: AgentLiveState;
  sortPriority: number;
  runningCount: number;
  queuedCount: number;
  capacity: number;
  lastActivityAt: string | null;
  /** The spend in the current month. */
  spentCents: number;
  /** The lower of the agent's monthly cap and its policy's. 0 is unlimited. */
  capCents: number;
}

export function presenceOf(
  agent: Agent,
  summary: RunSummary,
  isBudgetStopped: boolean,
  month: Month,
  policies: CatalogueState<BudgetPolicyTerms>,
): Presence {
  const { id, definition } = agent;
  const caps = [definition, findEntry(policies, definition.budgetPolicyId)].flatMap(
    (each) => each?.monthlyBudgetCents || [],
  );
  const liveState = deriveAgentLiveState(summary);
  return {
    agentId: id,
    name: definition.name,
    title: definition.title,
    role: definition.role,
    reportsTo: definition.reportsTo,
    liveState,
    sortPriority: sortPriority(liveState),
    ...lifecycleOf(agent, isBudgetStopped),
    runningCount: summary.runningCount,
    queuedCount: summary.queuedCount,
    capacity: definition.maxConcurrentTasks,
    lastActivityAt: summary.lastActivityAt,
    spentCents: toCents(summary.spent[month] ?? 0n),
    capCents: caps.length > 0 ? Math.min(...caps) : 0,
  };
}

@Injectable()
export class PastPresence {
  constructor(
    private readonly agents: PastAgents,
    private readonly activity: PastActivity,
    private readonly budgets: BudgetService,
    private readonly reader: EventReader,
    private readonly lists: PastLists,
    private readonly projections: Projections,
  ) {}

  at(caller: Caller, query: { asOf: string; cursor?: string }): Promise<Presence[]> {
    return this.lists.get('presence', caller, query, (time) => this.fold(caller, time));
  }

  private async fold(caller: Caller, time: Date): Promise<Presence[]> {
    const { workspaceId } = caller;
    const docs = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      presence.find({ workspaceId }, { projection: { json: 0 } }).toArray(),
    );
    const present = new Map(docs.map((doc) => [doc._id, doc]));
    const policies = await this.reader.stateAsOf(budgetPolicyStream, { workspaceId }, time);
    const all = await mapConcurrently(await this.agents.all(caller, time), async (agent) => {
      const [summary, isStopped] = [
        await this.activity.runSummary(agent, time, present.get(qualifiedId(agentStreamKey(agent)))),
        await this.budgets.wasStopped(agent, time),
      ];
      return presenceOf(agent, summary, isStopped, monthOf(time), policies);
    });
    return all.sort((a, b) => (foldCase(a.name) < foldCase(b.name) ? -1 : 1));
  }
}
