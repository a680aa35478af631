import { activityStream } from '@muster/activity';
import { agentStream, orgStream, type Agent } from '@muster/agents';
import { isBudgetStop, stoppedInAfter, type PastAgent } from '@muster/audit';
import { Streams, type Position } from '@muster/event-log';
import type { AgentKey, Month } from '@muster/kernel';
import { Injectable } from '@nestjs/common';

const READS_AT_ONCE = 16;

/** Agents exactly as they stood at a position that the tail has reached, whatever is written meanwhile. */
@Injectable()
export class RegistryAt {
  constructor(private readonly streams: Streams) {}

  async agents(workspaceId: string, position: Position, month: Month): Promise<PastAgent[]> {
    const ids = await this.candidates(workspaceId, position);
    const found = [];
    while (ids.length > 0) {
      const keys = ids.splice(0, READS_AT_ONCE).map((agentId) => ({ workspaceId, agentId }));
      found.push(...(await Promise.all(keys.map((key) => this.agent(key, position, month)))));
    }
    return found.filter((past) => past !== undefined);
  }

  /** Undefined when it was not created yet, or was deleted. */
  async agent(key: AgentKey, position: Position, month: Month): Promise<PastAgent | undefined> {
    let agent: Agent | undefined;
    for await (const { event, state } of this.streams.replay(agentStream, key)) {
      if (event.position > position) break;
      agent = state;
    }
    if (agent?.deletedAt !== null) return undefined;
    return { agent, isBudgetStopped: (await this.stoppedIn(key, position)) === month };
  }

  /** Those with a seat now, and those who may have lost theirs by an intent that was not complete then. */
  private async candidates(workspaceId: string, position: Position): Promise<string[]> {
    const ids = new Set((await this.streams.view(orgStream, { workspaceId })).seats.keys());
    for await (const event of this.streams.events(orgStream, { workspaceId }, { backwards: true })) {
      if (event.type === 'OrgChangeIntended' && 'agentId' in event.data.change)
        ids.add(event.data.change.agentId);
      if (event.position <= position) break;
    }
    return [...ids];
  }

  /** The stream is long, so this works back from its present state. */
  private async stoppedIn(key: AgentKey, position: Position): Promise<Month | null> {
    const present = await this.streams.view(activityStream, key);
    if (present.budgetMonth === '') return null;
    let hasChangedSince = false;
    for await (const event of this.streams.events(activityStream, key, { backwards: true })) {
      if (event.position > position) hasChangedSince ||= isBudgetStop(event);
      else if (!hasChangedSince) return present.stoppedIn;
      else if (isBudgetStop(event)) return stoppedInAfter(event);
    }
    return null;
  }
}
