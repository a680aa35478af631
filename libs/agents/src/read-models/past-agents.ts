import { Streams } from '@muster/event-log';
import { grants, type Caller } from '@muster/identity';
import { foldCase, ID_PATTERN, mapInTurns, Refused } from '@muster/kernel';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { agentStream, type Agent } from '../domain/agent';
import { isWithin, type Reach } from '../domain/visibility';
import { RegistryProjection } from './registry.projection';
import { agentIn } from './visible-agents';

/** Agents as they stood at a time, which is included. Each is folded from its stream. */
@Injectable()
export class PastAgents {
  constructor(
    private readonly streams: Streams,
    private readonly projections: Projections,
    private readonly registry: RegistryProjection,
  ) {}

  /** `@name` means the agent that had the name then. */
  async find(caller: Caller, ref: string, time: Date, reach: Reach = {}): Promise<Agent> {
    const found = ref.startsWith('@')
      ? (await this.all(caller, time)).find(
          ({ definition }) => foldCase(`@${definition.name}`) === foldCase(ref),
        )
      : await this.byId(caller, ref, time, reach);
    if (!found) throw Refused.notFound('agent');
    return found;
  }

  async all(caller: Caller, time: Date, reach: Reach = {}): Promise<Agent[]> {
    const { workspaceId } = caller;
    const docs = await this.projections.read(this.registry, caller, ({ agents }) =>
      agents.find({ workspaceId }).toArray(),
    );
    const then = await mapInTurns(docs, (doc) => this.byId(caller, agentIn(doc).id, time, reach));
    return then.filter((agent) => agent !== undefined);
  }

  /** What has become private since is hidden in the past too, except from those who may read the audit log. */
  private async byId(caller: Caller, agentId: string, time: Date, reach: Reach): Promise<Agent | undefined> {
    if (!ID_PATTERN.test(agentId)) return undefined;
    const key = { workspaceId: caller.workspaceId, agentId };
    const then = await this.streams.asOf(agentStream, key, time);
    if (!then || !isWithin(then, caller, reach)) return undefined;
    if (grants(caller.roles, 'audit:read')) return then;
    const now = await this.streams.view(agentStream, key);
    return now && isWithin(now, caller, { deleted: true }) ? then : undefined;
  }
}
