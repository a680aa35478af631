import type { Actor } from '@muster/domain';
import type { Agent } from './agent';
import type { Definition, MailSettings } from './definition/definition';
import type { VersionOf } from './definition/definition.events';
import { lifecycleOf, type Lifecycle } from './lifecycle/lifecycle';

/** An agent as one of its versions has it. */
export interface VersionedAgent extends Definition {
  id: string;
  workspaceId: string;
  version: number;
  createdAt: string;
  createdBy: Actor;
  updatedAt: string;
  /** Null if it is no clone. A clone of a private agent shows this only to its creator. */
  clonedFrom: VersionOf | null;
}

export interface MailView extends MailSettings {
  hasPassword: boolean;
}

export interface AgentView extends VersionedAgent, Lifecycle {
  mail: MailView | null;
  deletedAt: string | null;
  /** Present when the profile is too long for the prompt. Lists, the past and the feed leave it out. */
  warnings?: string[];
}

export const READ_ONLY_FIELDS = [
  'id',
  'workspaceId',
  'version',
  'createdAt',
  'createdBy',
  'updatedAt',
  'clonedFrom',
  'lifecycleStatus',
  'isDispatchable',
  'pausedBy',
  'deletedAt',
  'warnings',
  'companionFiles',
] satisfies (keyof AgentView)[];

export function versionedAgent(agent: Agent, viewerId: string | null): VersionedAgent {
  const { id, workspaceId, definition, version, createdAt, createdBy, updatedAt } = agent;
  const clonedFrom = agent.hasPrivateOrigin && viewerId !== createdBy.id ? null : agent.clonedFrom;
  return { id, workspaceId, ...definition, version, createdAt, createdBy, updatedAt, clonedFrom };
}

export function agentView(agent: Agent, isBudgetStopped: boolean, viewerId: string | null): AgentView {
  const lifecycle = lifecycleOf(agent, isBudgetStopped);
  const isDispatchable = lifecycle.isDispatchable && agent.deletedAt === null;
  const hasPassword = agent.mailSecretId !== null;
  const mail = agent.definition.mail || hasPassword ? { ...agent.definition.mail, hasPassword } : null;
  return {
    ...versionedAgent(agent, viewerId),
    mail,
    ...lifecycle,
    isDispatchable,
    deletedAt: agent.deletedAt,
  };
}
