import { Refused, streamName, type Actor, type StoredEvent } from '@muster/domain';
import { decodeIfIn, EventReader } from '@muster/event-store';
import { keysOf } from '@muster/json';
import type { Page, PageRequest } from '@muster/paging';
import { Injectable } from '@nestjs/common';
import { agentStream, agentStreamKey, type Agent, type AgentEvent } from '../agent';
import type { Definition } from '../definition/definition';
import { isVersionEvent, type VersionEvent } from '../definition/definition.events';
import { targetOf } from '../labels/label.decisions';
import type { LabelSetting } from '../labels/label.events';
import { proposalOf, type Proposal } from '../self-edits/proposal';

export interface VersionInfo {
  version: number;
  cause: 'create' | 'edit' | 'self-edit' | 'revert' | 'import';
  author: Actor;
  time: string;
  message: string | null;
  /** Empty for the first version. */
  changedFields: string[];
  revertedTo: number | null;
  proposalId: string | null;
}

@Injectable()
export class AgentHistory {
  constructor(private readonly reader: EventReader) {}

  async at(of: Agent, version: number): Promise<{ agent: Agent; info: VersionInfo }> {
    for await (const { event, state } of this.reader.replay(agentStream, agentStreamKey(of))) {
      if (state && isVersionEvent(event) && event.data.version === version)
        return { agent: state, info: infoOf(event) };
    }
    throw Refused.notFound('version');
  }

  async definitionAt(agent: Agent, version: number): Promise<Definition> {
    return (version === agent.version ? agent : (await this.at(agent, version)).agent).definition;
  }

  /** Every version, oldest first. */
  async *all(agent: Agent): AsyncGenerator<VersionInfo & Pick<Agent, 'definition'>> {
    for await (const { event, state } of this.reader.replay(agentStream, agentStreamKey(agent)))
      if (state && isVersionEvent(event)) yield { ...infoOf(event), definition: state.definition };
  }

  /** What a label was set to by the event at this revision. */
  async labelTargetAt(agent: Agent, revision: number): Promise<LabelSetting> {
    const recorded = await this.reader.at({
      stream: streamName(agentStream.category, agentStreamKey(agent)),
      revision,
    });
    const event = recorded && decodeIfIn<AgentEvent>([agentStream], recorded);
    if (event?.type !== 'LabelSet') throw Refused.notFound('label');
    return targetOf(event.data);
  }

  async versions(agent: Agent, request: PageRequest): Promise<Page<VersionInfo>> {
    const page = await this.reader.page(agentStream, agentStreamKey(agent), request, isVersionEvent);
    return { ...page, items: page.items.filter(isVersionEvent).map(infoOf) };
  }

  async proposal(agent: Agent, proposalId: string): Promise<Proposal | undefined> {
    const open = agent.openProposals.find(({ id }) => id === proposalId);
    if (open) return open;
    for await (const event of this.reader.stream(agentStream, agentStreamKey(agent), { backwards: true })) {
      if (event.type === 'SelfEditProposed' && event.data.proposalId === proposalId) return proposalOf(event);
    }
    return undefined;
  }
}

function infoOf(event: StoredEvent<VersionEvent>): VersionInfo {
  return {
    version: event.data.version,
    cause: event.type === 'AgentReverted' ? 'revert' : event.data.cause,
    author: event.metadata.actor,
    time: event.metadata.time,
    message: event.data.message,
    changedFields: event.type === 'AgentCreated' ? [] : keysOf(event.data.changes),
    revertedTo: event.type === 'AgentReverted' ? event.data.revertedTo : null,
    proposalId: event.type === 'ProfileEdited' ? event.data.proposalId : null,
  };
}
