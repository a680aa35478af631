import type { Actor } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { BudgetStops } from '../budget-stops';
import type { Agent } from '../domain/agent';
import type { Definition, MailSettings } from '../domain/definition';
import type { VersionOf } from '../domain/events';
import { lifecycleOf, type Lifecycle } from '../domain/lifecycle';

/** An agent as one of its versions has it. */
export interface VersionedAgent extends Definition {
  id: string;
  workspaceId: string;
  version: number;
  createdAt: string;
  createdBy: Actor;
  updatedAt: string;
  clonedFrom: VersionOf | null;
}

export interface MailView extends MailSettings {
  hasPassword: boolean;
}

export interface AgentView extends VersionedAgent, Lifecycle {
  mail: MailView | null;
  deletedAt: string | null;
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
] satisfies Exclude<keyof AgentView, keyof Definition>[];

export function versionedAgent(agent: Agent): VersionedAgent {
  const { id, workspaceId, definition, version, createdAt, createdBy, updatedAt, clonedFrom } = agent;
  return { id, workspaceId, ...definition, version, createdAt, createdBy, updatedAt, clonedFrom };
}

export function agentView(agent: Agent, isBudgetStopped: boolean): AgentView {
  const lifecycle = lifecycleOf(agent, isBudgetStopped);
  const isDispatchable = lifecycle.isDispatchable && agent.deletedAt === null;
  const hasPassword = agent.mailSecretId !== null;
  const mail = agent.definition.mail || hasPassword ? { ...agent.definition.mail, hasPassword } : null;
  return { ...versionedAgent(agent), mail, ...lifecycle, isDispatchable, deletedAt: agent.deletedAt };
}

@Injectable()
export class AgentViews {
  constructor(private readonly budget: BudgetStops) {}

  async of(agent: Agent): Promise<AgentView> {
    return agentView(agent, await this.budget.isOpen(agent, 'view'));
  }

  async asOf(agent: Agent, time: Date): Promise<AgentView> {
    return agentView(agent, await this.budget.wasOpen(agent, time));
  }
}
