import type { Envelope } from '@muster/kernel';

export interface AuditFilter {
  agentId?: string;
  actor?: string;
  type?: string[];
  excludeType?: string[];
  from?: string;
  to?: string;
  correlationId?: string;
}

export function passes(type: string, metadata: Envelope, filter: AuditFilter): boolean {
  return (
    (filter.agentId === undefined || filter.agentId === metadata.agentId) &&
    (filter.actor === undefined || filter.actor === metadata.actor.id) &&
    (filter.type === undefined || filter.type.includes(type)) &&
    !filter.excludeType?.includes(type) &&
    (filter.from === undefined || Date.parse(metadata.time) >= Date.parse(filter.from)) &&
    (filter.to === undefined || Date.parse(metadata.time) < Date.parse(filter.to)) &&
    (filter.correlationId === undefined || filter.correlationId === metadata.correlationId)
  );
}
