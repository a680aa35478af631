import { AgentFinder } from '@muster/agents';
import type { Caller } from '@muster/identity';
import { mapPage, omit, type JsonObject, type Page, type PageRequest } from '@muster/kernel';
import { findPage, Projections, whereGiven } from '@muster/projections';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { AuditEntry } from '../domain/entry';
import { AuditProjection, type AuditDoc } from './audit.projection';

export interface AuditFilter extends PageRequest {
  agentId?: string;
  actor?: string;
  type?: string[];
  from?: string;
  to?: string;
  correlationId?: string;
}

export class ListAudit extends Query<Page<AuditEntry>> {
  constructor(
    readonly caller: Caller,
    readonly filter: AuditFilter,
  ) {
    super();
  }
}

@QueryHandler(ListAudit)
export class ListAuditHandler implements IQueryHandler<ListAudit> {
  constructor(
    private readonly projections: Projections,
    private readonly audit: AuditProjection,
    private readonly agents: AgentFinder,
  ) {}

  async execute({ caller, filter: asked }: ListAudit): Promise<Page<AuditEntry>> {
    const { agentId, actor, type, from, to, correlationId } = asked;
    const filter = {
      ...whereGiven<AuditDoc>({
        workspaceId: caller.workspaceId,
        agentId: agentId?.startsWith('@') ? (await this.agents.find(caller, agentId)).id : agentId,
        type: type && { $in: type },
        time: (from ?? to) && { ...(from && { $gte: inUtc(from) }), ...(to && { $lt: inUtc(to) }) },
        correlationId,
      }),
      ...(actor && { 'actor.id': actor }),
    };
    const page = await this.projections.read(this.audit, caller, ({ entries }) =>
      findPage(entries, { filter, sort: { time: -1, _id: -1 } }, asked),
    );
    return mapPage(page, (doc) => ({
      ...omit(doc, ['_id', 'workspaceId', 'json']),
      data: JSON.parse(doc.json) as JsonObject,
    }));
  }
}

function inUtc(time: string): string {
  return new Date(time).toISOString();
}
