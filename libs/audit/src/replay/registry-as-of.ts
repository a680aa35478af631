import {
  agentStream,
  evolveAgent,
  lifecycleOf,
  type Agent,
  type AgentEvent,
  type BudgetStopEvent,
  type Definition,
  type Lifecycle,
  type MailSettings,
  type VersionOf,
} from '@muster/agents';
import {
  agentKeyOf,
  categoryOf,
  monthOf,
  pick,
  type Actor,
  type DomainEvent,
  type Month,
  type Stored,
} from '@muster/kernel';

export interface PastAgent {
  agent: Agent;
  isBudgetStopped: boolean;
}

/**
 * One workspace's agents as they stood at a time, which is included, or after the last event. Deleted and
 * private ones are among them. The events need to be in order only within each stream.
 */
export async function registryAsOf(
  events: AsyncIterable<Stored<DomainEvent>> | Iterable<Stored<DomainEvent>>,
  time?: Date,
): Promise<PastAgent[]> {
  const agents = new Map<string, Agent>();
  const stops = new Map<string, Month | null>();
  // Clocks differ between processes. A stream ends at its first later event, so that no fold skips one.
  const ended = new Set<string>();
  let latest = 0;

  for await (const event of events) {
    const at = Date.parse(event.metadata.time);
    if (time && at > time.getTime()) ended.add(event.stream);
    if (ended.has(event.stream)) continue;
    latest = Math.max(latest, at);
    if (isBudgetStop(event)) stops.set(agentKeyOf(event).agentId, stoppedInAfter(event));
    else if (categoryOf(event.stream) === agentStream.category) {
      const { agentId } = agentKeyOf(event);
      agents.set(agentId, evolveAgent(agents.get(agentId), event as Stored<AgentEvent>));
    }
  }
  const month = monthOf(time ?? new Date(latest));
  return [...agents.values()].map((agent) => ({ agent, isBudgetStopped: stops.get(agent.id) === month }));
}

export function isBudgetStop<E extends DomainEvent>(event: E): event is E & BudgetStopEvent {
  return event.type === 'BudgetHardStopped' || event.type === 'BudgetStopLifted';
}

export function stoppedInAfter({ type, data }: BudgetStopEvent): Month | null {
  return type === 'BudgetHardStopped' ? data.month : null;
}

/** An agent as the API shows it. */
export interface AgentRecord extends Definition, Lifecycle {
  id: string;
  workspaceId: string;
  version: number;
  createdAt: string;
  createdBy: Actor;
  updatedAt: string;
  clonedFrom: VersionOf | null;
  mail: (MailSettings & { hasPassword: boolean }) | null;
  deletedAt: string | null;
}

/** For an agent that is not deleted. */
export function recordOf({ agent, isBudgetStopped }: PastAgent): AgentRecord {
  const [{ mail }, hasPassword] = [agent.definition, agent.mailSecretId !== null];
  return {
    ...pick(agent, ['id', 'workspaceId']),
    ...agent.definition,
    mail: mail || hasPassword ? { ...mail, hasPassword } : null,
    ...pick(agent, ['version', 'createdAt', 'createdBy', 'updatedAt', 'clonedFrom', 'deletedAt']),
    ...lifecycleOf(agent, isBudgetStopped),
  };
}
