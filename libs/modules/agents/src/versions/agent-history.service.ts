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
  /** For a self-edit: who wrote it. `author` is then the person who approved it. */
  proposedBy: Actor | null;
}

@Injectable()
export class AgentHistory {
  constructor(private readonly reader: EventReader) {}

  async at(of: Agent, version: number): Promise<{ agent: Agent; info: VersionInfo }> {
    for await (const each of this.replayVersions(of)) if (each.info.version === version) return each;
    throw Refused.notFound('version');
  }

  async definitionAt(agent: Agent, version: number): Promise<Definition> {
    return (version === agent.version ? agent : (await this.at(agent, version)).agent).definition;
  }

  /** Every version, oldest first. */
  async *all(agent: Agent): AsyncGenerator<VersionInfo & Pick<Agent, 'definition'>> {
    for await (const { info, agent: then } of this.replayVersions(agent))
      yield { ...info, definition: then.definition };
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
    const events = page.items.filter(isVersionEvent);
    const proposers = await this.proposersOf(agent, events);
    return { ...page, items: events.map((event) => infoOf(event, proposers)) };
  }

  async proposal(agent: Agent, proposalId: string): Promise<Proposal | undefined> {
    const open = agent.openProposals.find(({ id }) => id === proposalId);
    if (open) return open;
    for await (const event of this.reader.stream(agentStream, agentStreamKey(agent), { backwards: true })) {
      if (event.type === 'SelfEditProposed' && event.data.proposalId === proposalId) return proposalOf(event);
    }
    return undefined;
  }

  private async *replayVersions(of: Agent): AsyncGenerator<{ agent: Agent; info: VersionInfo }> {
    const proposers = new Map<string | null, Actor>();
    for await (const { event, state } of this.reader.replay(agentStream, agentStreamKey(of))) {
      if (event.type === 'SelfEditProposed') proposers.set(event.data.proposalId, event.metadata.actor);
      if (state && isVersionEvent(event)) yield { agent: state, info: infoOf(event, proposers) };
    }
  }

  /** `events` are newest first, and the stream is read back from there only as far as their proposals lie. */
  private async proposersOf(agent: Agent, events: StoredEvent<VersionEvent>[]): Promise<Map<string | null, Actor>> {
    const [wanted, proposers] = [
      new Set(events.flatMap((event) => proposalIdOf(event) ?? [])),
      new Map<string | null, Actor>(),
    ];
    if (wanted.size === 0) return proposers;
    const backwards = { backwards: true, from: events[0]?.revision };
    for await (const event of this.reader.stream(agentStream, agentStreamKey(agent), backwards)) {
      if (event.type === 'SelfEditProposed' && wanted.has(event.data.proposalId))
        proposers.set(event.data.proposalId, event.metadata.actor);
      if (proposers.size === wanted.size) break;
    }
    return proposers;
  }
}

function proposalIdOf(event: VersionEvent): string | null {
  return event.type === 'ProfileEdited' ? event.data.proposalId : null;
}

function infoOf(event: StoredEvent<VersionEvent>, proposers: ReadonlyMap<string | null, Actor>): VersionInfo {
  return {
    version: event.data.version,
    cause: event.type === 'AgentReverted' ? 'revert' : event.data.cause,
    author: event.metadata.actor,
    time: event.metadata.time,
    message: event.data.message,
    changedFields: event.type === 'AgentCreated' ? [] : keysOf(event.data.changes),
    revertedTo: event.type === 'AgentReverted' ? event.data.revertedTo : null,
    proposalId: proposalIdOf(event),
    proposedBy: proposers.get(proposalIdOf(event)) ?? null,
  };
}
