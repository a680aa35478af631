import { mapConcurrently } from '@muster/async';
import { foldCase, ID_PATTERN, Refused } from '@muster/domain';
import { EventReader, Streams } from '@muster/event-store';
import { rolesGrant, type Caller } from '@muster/identity';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { agentStream, type Agent } from '../agent';
import { isAccessible, type LookupOptions } from '../visibility';
import { agentFromDoc } from './agent-doc.projection';
import { RegistryProjection } from './registry.projection';

/** Agents as they were at a given time, folded from their streams. */
@Injectable()
export class PastAgents {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
    private readonly projections: Projections,
  ) {}

  /** `@name` means the agent that had the name then. */
  async find(caller: Caller, ref: string, time: Date, lookup: LookupOptions = {}): Promise<Agent> {
    const found = ref.startsWith('@')
      ? (await this.all(caller, time)).find(({ definition }) => foldCase(`@${definition.name}`) === foldCase(ref))
      : await this.byId(caller, ref, time, lookup);
    if (!found) throw Refused.notFound('agent');
    return found;
  }

  /** With `ids`, only those agents. */
  async all(caller: Caller, time: Date, lookup: LookupOptions = {}, ids?: string[]): Promise<Agent[]> {
    const wanted = ids ? [...new Set(ids)] : await this.everyId(caller);
    const then = await mapConcurrently(wanted, (id) => this.byId(caller, id, time, lookup));
    return then.filter((agent) => agent !== undefined);
  }

  private async everyId(caller: Caller): Promise<string[]> {
    const docs = await this.projections.read(RegistryProjection, caller, ({ agents }) =>
      agents.find({ workspaceId: caller.workspaceId }).toArray(),
    );
    return docs.map((doc) => agentFromDoc(doc).id);
  }

  /** An agent that is private now is hidden in the past too, except from those who may read the audit log. */
  private async byId(caller: Caller, agentId: string, time: Date, lookup: LookupOptions): Promise<Agent | undefined> {
    if (!ID_PATTERN.test(agentId)) return undefined;
    const key = { workspaceId: caller.workspaceId, agentId };
    const then = await this.reader.stateAsOf(agentStream, key, time);
    if (!then || !isAccessible(then, caller, lookup)) return undefined;
    if (rolesGrant(caller.roles, 'audit:read')) return then;
    const now = await this.streams.cached(agentStream, key);
    return now && isAccessible(now, caller, { includeDeleted: true }) ? then : undefined;
  }
}
