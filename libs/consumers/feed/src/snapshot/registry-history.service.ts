import { PastActivity } from '@muster/activity';
import { agentStream, orgStream, type Agent } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import type { PastAgent } from '@muster/audit';
import type { AgentKey, Month } from '@muster/domain';
import { EventReader, Streams, type Position } from '@muster/event-store';
import { Injectable } from '@nestjs/common';

/** Folds agents up to a log position, so that concurrent writes do not affect the result. */
@Injectable()
export class RegistryHistory {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly activity: PastActivity,
  ) {}

  async agents(workspaceId: string, position: Position, month: Month): Promise<PastAgent[]> {
    const ids = await this.candidates(workspaceId, position);
    const found = await mapConcurrently(ids, (agentId) => this.agent({ workspaceId, agentId }, position, month));
    return found.filter((past) => past !== undefined);
  }

  async agent(key: AgentKey, position: Position, month: Month): Promise<PastAgent | undefined> {
    const agent = await this.stateAt(key, position);
    if (agent?.deletedAt !== null) return undefined;
    return { agent, isBudgetStopped: (await this.activity.stoppedInAt(key, position)) === month };
  }

  private async stateAt(key: AgentKey, position: Position): Promise<Agent | undefined> {
    const present = await this.streams.unchangedSince(agentStream, key, position);
    if (present) return present.state;
    let agent: Agent | undefined;
    for await (const { event, state } of this.reader.replay(agentStream, key)) {
      if (event.position > position) break;
      agent = state;
    }
    return agent;
  }

  /** The agents in the org now, plus those that an intent at or after the position may have removed. */
  private async candidates(workspaceId: string, position: Position): Promise<string[]> {
    const ids = new Set((await this.streams.cached(orgStream, { workspaceId })).nodes.keys());
    for await (const event of this.reader.stream(orgStream, { workspaceId }, { backwards: true })) {
      if (event.type === 'OrgChangeIntended' && 'agentId' in event.data.change) ids.add(event.data.change.agentId);
      if (event.position <= position) break;
    }
    return [...ids];
  }
}
