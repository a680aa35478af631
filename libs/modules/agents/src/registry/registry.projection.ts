import { agentKeyOf, foldCase, isEventOf, qualifiedId, type AnyStreamDefinition } from '@muster/domain';
import type { LoggedEvent } from '@muster/event-store';
import { keysOf, pick } from '@muster/json';
import type { Batch, Indexes, Projection } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { agentStream, type AgentEvent } from '../agent';
import { BudgetStops } from '../budget-stops.port';
import type { AgentRole } from '../definition/agent-roles';
import type { Definition } from '../definition/definition';
import { isBudgetStop, stoppedMonthAfter, type BudgetStopEvent } from '../lifecycle/budget-stop';
import { selfEditEvents } from '../self-edits/self-edit.events';
import { projectSelfEdit, selfEditId, type SelfEditDoc } from '../self-edits/self-edit.projection';
import { foldAgentDoc, type AgentDoc } from './agent-doc.projection';

/** The fields by which the agents that use a setting are found. */
export const SETTING_FIELDS = ['modelId', 'budgetPolicyId', 'runtimeProfileId'] as const;

export interface RegistryDoc extends AgentDoc, Pick<Definition, (typeof SETTING_FIELDS)[number]> {
  /** What `q` searches, in folded case. */
  text: string;
  role: AgentRole | null;
  skills: string[];
  reportsTo: string | null;
}

export interface Docs {
  agents: RegistryDoc;
  selfEdits: SelfEditDoc;
}

type RegistryEvent = AgentEvent | BudgetStopEvent;

@Injectable()
export class RegistryProjection implements Projection<RegistryEvent, Docs> {
  readonly name = 'registry';
  readonly version = 3;
  readonly isPerAgent = true;
  readonly streams: AnyStreamDefinition[];
  readonly ignoredTypes: string[];
  readonly indexes: Indexes<Docs> = {
    agents: [
      { workspaceId: 1, nameKey: 1, _id: 1 },
      { workspaceId: 1, role: 1, nameKey: 1, _id: 1 },
      { workspaceId: 1, skills: 1, nameKey: 1, _id: 1 },
      { workspaceId: 1, reportsTo: 1, nameKey: 1, _id: 1 },
    ],
    selfEdits: [
      { workspaceId: 1, position: -1 },
      { workspaceId: 1, status: 1, position: -1 },
      { agent: 1, position: -1 },
    ],
  };

  constructor(budget: BudgetStops) {
    this.streams = [agentStream, budget.recordedIn];
    this.ignoredTypes = keysOf(budget.recordedIn.events).filter((type) => !isBudgetStop({ type }));
  }

  async project(events: LoggedEvent<RegistryEvent>[], { agents, selfEdits }: Batch<Docs>): Promise<void> {
    await agents.load(events.map((event) => qualifiedId(agentKeyOf(event))));
    await selfEdits.load(events.filter((event) => isEventOf(selfEditEvents, event)).map(selfEditId));

    for (const event of events) {
      const id = qualifiedId(agentKeyOf(event));
      if (isBudgetStop(event)) {
        agents.set({
          ...agents.require(id),
          stoppedIn: stoppedMonthAfter(event),
        });
      } else if (isEventOf(selfEditEvents, event)) {
        projectSelfEdit(event, selfEdits);
      } else {
        const { doc, agent } = foldAgentDoc(agents.get(id), event);
        const { role, skills, reportsTo } = agent.definition;
        agents.set({
          ...doc,
          ...pick(agent.definition, SETTING_FIELDS),
          text: searchText(agent.definition),
          role,
          skills,
          reportsTo,
        });
      }
    }
  }
}

export function searchText({ name, title, description }: Pick<Definition, 'name' | 'title' | 'description'>): string {
  return foldCase([name, title, description].join('\n'));
}
