import { lifecycleOf, type Agent } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { budgetPolicyStream, findEntry, type BudgetPolicyTerms, type CatalogueState } from '@muster/catalogue';
import { Clock, monthOf, type DomainEvent, type Month, type StreamDefinition, type StreamKey } from '@muster/domain';
import { EventReader, Streams } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import { monthlyCapsOf, tightest } from '../budgets/monthly-budget';
import { budgetTermsOf } from '../budgets/terms';
import { toCents, type MicroCents } from '../money';
import { poolStream, poolStreamKey, spentByPool } from '../pools/pool';
import { deriveAgentLiveState, sortPriority } from './live-state';
import type { Presence } from './presence';
import type { RunSummary } from './run-summary';

export type PresenceView = (agent: Agent, summary: RunSummary, isBudgetStopped: boolean) => Presence;

interface Budgets {
  month: Month;
  policies: CatalogueState<BudgetPolicyTerms>;
  /** By the id of each pooled policy that has a monthly cap. */
  pooledSpend: Map<string | null, MicroCents>;
}

@Injectable()
export class PresenceViews {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly clock: Clock,
  ) {}

  /** Reads once what all the rows of a list share. Without `time`, it is for the present. */
  async prepare(workspaceId: string, time?: Date): Promise<PresenceView> {
    const read = <State, E extends DomainEvent>(kind: StreamDefinition<State, E>, key: StreamKey): Promise<State> =>
      time ? this.reader.stateAsOf(kind, key, time) : this.streams.cached(kind, key);
    const [month, policies] = [monthOf(time ?? this.clock.now()), await read(budgetPolicyStream, { workspaceId })];
    const pools = policies.entries.filter(
      ({ scope, monthlyBudgetCents }) => scope === 'pooled' && monthlyBudgetCents > 0,
    );
    const pooledSpend = new Map<string | null, MicroCents>();
    await mapConcurrently(pools, async ({ id: policyId }) => {
      pooledSpend.set(policyId, spentByPool(await read(poolStream, poolStreamKey(workspaceId, { policyId })), month));
    });
    return (agent, summary, isBudgetStopped) =>
      presenceOf(agent, summary, isBudgetStopped, { month, policies, pooledSpend });
  }
}

function presenceOf(agent: Agent, summary: RunSummary, isBudgetStopped: boolean, budgets: Budgets): Presence {
  const { name, title, role, reportsTo, maxConcurrentTasks, budgetPolicyId } = agent.definition;
  const terms = budgetTermsOf(agent, findEntry(budgets.policies, budgetPolicyId));
  const spent = BigInt(summary.spent[budgets.month] ?? 0);
  const caps = monthlyCapsOf(terms, spent, budgets.pooledSpend.get(budgetPolicyId));
  const [cap, limits] = [tightest(caps), caps.flatMap(({ capCents }) => capCents || [])];
  const setBy = cap === caps.at(-1) ? 'agent' : cap.isPooled ? 'pool' : 'policy';
  const liveState = deriveAgentLiveState(summary);
  return {
    agentId: agent.id,
    name,
    title,
    role,
    reportsTo,
    liveState,
    sortPriority: sortPriority(liveState),
    ...lifecycleOf(agent, isBudgetStopped),
    runningCount: summary.runningCount,
    queuedCount: summary.queuedCount,
    capacity: maxConcurrentTasks,
    lastActivityAt: summary.lastActivityAt,
    latestRunId: summary.latestRun?.id ?? null,
    spentCents: toCents(spent),
    capCents: limits.length > 0 ? Math.min(...limits) : 0,
    budgetPolicyId,
    tightestCap: cap.capCents > 0 ? { setBy, spentCents: toCents(cap.spent), capCents: cap.capCents } : null,
  };
}
