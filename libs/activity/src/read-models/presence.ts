import { lifecycleOf, type Agent, type Definition, type Lifecycle } from '@muster/agents';
import { entryIn, type BudgetPolicyTerms, type Listing } from '@muster/catalogue';
import type { Month } from '@muster/kernel';
import { deriveAgentLiveState, sortPriority, type AgentLiveState } from '../domain/live-state';
import { toCents } from '../domain/money';
import type { Tally } from '../domain/tally';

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
  /** This month's. */
  spentCents: number;
  capCents: number;
}

export function presenceOf(
  agent: Agent,
  tally: Tally,
  isBudgetStopped: boolean,
  month: Month,
  policies: Listing<BudgetPolicyTerms>,
): Presence {
  const { id, definition } = agent;
  const liveState = deriveAgentLiveState(tally);
  return {
    agentId: id,
    name: definition.name,
    title: definition.title,
    role: definition.role,
    reportsTo: definition.reportsTo,
    liveState,
    sortPriority: sortPriority(liveState),
    ...lifecycleOf(agent, isBudgetStopped),
    runningCount: tally.runningCount,
    queuedCount: tally.queuedCount,
    capacity: definition.maxConcurrentTasks,
    lastActivityAt: tally.lastActivityAt,
    spentCents: toCents(tally.spent[month] ?? 0n),
    capCents: (entryIn(policies, definition.budgetPolicyId) ?? definition).monthlyBudgetCents,
  };
}
