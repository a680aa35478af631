import type { Definition, Lifecycle } from '@muster/agents';
import { foldCase, wordsOf } from '@muster/domain';
import type { Cap } from '../budgets/caps';
import type { AgentLiveState } from './live-state';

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
  /** The run that started last. */
  latestRunId: string | null;
  /** Its own spend in the current month. */
  spentCents: number;
  /** The lower of the agent's monthly cap and its policy's. 0 is unlimited. */
  capCents: number;
  budgetPolicyId: string | null;
  /** The monthly cap with the least left, and the spend that counts against it: for a pool, that of all its agents. */
  tightestCap: { setBy: Cap['setBy']; spentCents: number; capCents: number } | null;
}

export interface PresenceFilter {
  q?: string;
  liveState?: AgentLiveState;
  /** `budget`: only those that a budget has stopped. */
  paused?: 'any' | 'budget';
  budgetPolicyId?: string;
  includeArchived?: boolean;
}

/** How many agents the presence list has in each state. One that is paused also counts under its live state. */
export interface PresenceCounts extends Record<AgentLiveState, number> {
  agents: number;
  paused: number;
  budgetStopped: number;
}

export function presenceText({ name, title }: Pick<Definition, 'name' | 'title'>): string {
  return foldCase(`${name}\n${title}`);
}

export function matchesPresence(agent: Presence, filter: PresenceFilter): boolean {
  const { q, liveState, paused, budgetPolicyId, includeArchived } = filter;
  return (
    (includeArchived === true || agent.lifecycleStatus !== 'archived') &&
    (!liveState || agent.liveState === liveState) &&
    (!paused || (agent.lifecycleStatus === 'paused' && (paused === 'any' || agent.pausedBy.includes(paused)))) &&
    (!budgetPolicyId || agent.budgetPolicyId === budgetPolicyId) &&
    wordsOf(q).every((word) => presenceText(agent).includes(word))
  );
}

/** Each group is of agents that are alike in these respects. */
export function countPresence(
  groups: { liveState: AgentLiveState; isPaused: boolean; isStopped: boolean; agents: number }[],
): PresenceCounts {
  const counts = { agents: 0, running: 0, blocked: 0, failed: 0, idle: 0, neverRun: 0, paused: 0, budgetStopped: 0 };
  for (const { liveState, isPaused, isStopped, agents } of groups) {
    counts.agents += agents;
    counts[liveState] += agents;
    if (isPaused || isStopped) counts.paused += agents;
    if (isStopped) counts.budgetStopped += agents;
  }
  return counts;
}
