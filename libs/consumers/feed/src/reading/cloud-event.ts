import { workspaceIdOf, type Actor, type DomainEvent, type StoredEvent } from '@muster/domain';
import type { JsonObject } from '@muster/json';

/** CloudEvents 1.0, in its JSON format. */
export interface CloudEvent {
  specversion: '1.0';
  /** The same in every delivery of this event, by any channel. */
  id: string;
  source: string;
  type: string;
  /** The agent's id, if the event is about one. */
  subject?: string;
  time: string;
  datacontenttype: 'application/json';
  /** Resumes after this event. */
  cursor: string;
  workspaceid: string;
  actorkind: Actor['kind'];
  actorid: string;
  actorname: string;
  correlationid: string;
  causationid: string;
  /** The trace of the request that led to the event, if it had one. */
  traceparent?: string;
  /** Its schema, for each type, is in the catalogue. */
  data: JsonObject;
}

export function cloudEventOf(event: StoredEvent<DomainEvent>, cursor: string): CloudEvent {
  const { agentId, actor, time, correlationId, causationId, traceparent } = event.metadata;
  return {
    specversion: '1.0',
    id: event.id,
    source: `/workspaces/${workspaceIdOf(event)}`,
    type: event.type,
    ...(agentId !== null && { subject: agentId }),
    time,
    datacontenttype: 'application/json',
    cursor,
    workspaceid: workspaceIdOf(event),
    actorkind: actor.kind,
    actorid: actor.id,
    actorname: actor.name,
    correlationid: correlationId,
    causationid: causationId,
    ...(traceparent !== undefined && { traceparent }),
    data: event.data as JsonObject,
  };
}
