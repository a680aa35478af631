import type { Caller } from '@muster/identity';
import { isMember, Refused } from '@muster/kernel';
import type { Agent } from './agent';

export type Viewer = Pick<Caller, 'actor' | 'roles'>;

/** Which agents a request reaches, beyond the living ones that its caller can see. */
export interface Reach {
  /** History and spend outlive the agent. */
  deleted?: boolean;
  /** An admin can pause or delete someone else's private agent, and revoke its tokens. */
  hiddenFromAdmin?: boolean;
  /** The audit log keeps private agents, so whoever reads it can also ask what follows from it. */
  hiddenFromAuditor?: boolean;
}

/** The subject who alone sees the agent, or null if the whole workspace does. */
export function privateTo({ definition, createdBy }: Pick<Agent, 'definition' | 'createdBy'>): string | null {
  return definition.visibility === 'private' ? createdBy.id : null;
}

export function canSee({ actor }: Viewer, agentId: string, owner: string | null): boolean {
  return owner === null || (isMember(actor) ? actor.id === owner : actor.id === agentId);
}

export function isWithin(
  agent: Agent,
  viewer: Viewer,
  { deleted = false, hiddenFromAdmin = false, hiddenFromAuditor = false }: Reach,
): boolean {
  if (agent.deletedAt !== null && !deleted) return false;
  return (
    canSee(viewer, agent.id, privateTo(agent)) ||
    ((hiddenFromAdmin || hiddenFromAuditor) && viewer.roles.includes('admin')) ||
    (hiddenFromAuditor && viewer.roles.includes('auditor'))
  );
}

export function reached(agent: Agent | undefined, viewer: Viewer, reach: Reach = {}): Agent {
  if (!agent || !isWithin(agent, viewer, reach)) throw Refused.notFound('agent');
  return agent;
}
