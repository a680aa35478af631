import { PastAgents, profileText, type AgentTarget } from '@muster/agents';
import { skillsOf, skillStream } from '@muster/catalogue';
import { Handles, QueryOf } from '@muster/cqrs';
import { EventReader } from '@muster/event-store';
import { sha256 } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { renderPrefix, type Prompt } from './prompt';

export type PastPrefix = Pick<Prompt, 'version' | 'prefix' | 'prefixHash' | 'truncation'>;

export class GetPastPrefix extends QueryOf<AgentTarget & { asOf: string }, PastPrefix>() {}

@Injectable()
export class PastPrefixQueries {
  constructor(
    private readonly agents: PastAgents,
    private readonly reader: EventReader,
  ) {}

  @Handles(GetPastPrefix)
  async getPastPrefix({ caller, ref, asOf }: GetPastPrefix): Promise<PastPrefix> {
    const time = new Date(asOf);
    const { version, definition, workspaceId } = await this.agents.find(caller, ref, time, { includeDeleted: true });
    const { entries } = await this.reader.stateAsOf(skillStream, { workspaceId }, time);
    const rendered = renderPrefix(definition.systemPrompt, profileText(definition), skillsOf(definition, entries));
    return { ...rendered, version, prefixHash: sha256(rendered.prefix) };
  }
}
