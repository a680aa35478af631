import {
  categoryOf,
  omit,
  own,
  type Actor,
  type AnyStreamKind,
  type DomainEvent,
  type JsonObject,
  type Stored,
} from '@muster/kernel';

export interface AuditEntry {
  /** The event's id. */
  id: string;
  type: string;
  time: string;
  actor: Actor;
  agentId: string | null;
  summary: string;
  correlationId: string;
  causationId: string;
  data: JsonObject;
}

/** The kinds of stream whose events the audit log shows. */
export abstract class AuditedStreams {
  abstract readonly kinds: readonly AnyStreamKind[];
}

/** Undefined for an event that is only Muster's own bookkeeping. */
export function entryOf(kinds: readonly AnyStreamKind[], event: Stored<DomainEvent>): AuditEntry | undefined {
  const kind = kinds.find(({ category }) => category === categoryOf(event.stream));
  const { summary, withheld = [] } = own(kind?.events ?? {}, event.type) ?? {};
  if (!summary) return undefined;
  const { time, actor, agentId, correlationId, causationId } = event.metadata;
  const data = omit(event.data as JsonObject, withheld) as JsonObject;
  return {
    id: event.id,
    type: event.type,
    time,
    actor,
    agentId,
    summary: summary(event.data as never),
    correlationId,
    causationId,
    data,
  };
}
