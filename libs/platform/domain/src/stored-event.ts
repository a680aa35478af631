import { onBehalfOf, type Actor, type Origin } from './actor';
import type { AgentKey } from './stream-name';

export interface DomainEvent {
  type: string;
  data: object;
}

export interface Envelope {
  schemaVersion: number;
  workspaceId: string | null;
  agentId: string | null;
  actor: Actor;
  time: string;
  correlationId: string;
  causationId: string;
  traceparent?: string;
  previousHash: string | null;
  hash: string;
}

export type StoredEvent<E extends DomainEvent> = E & {
  id: string;
  stream: string;
  revision: number;
  metadata: Envelope;
};

export function agentKeyOf({ metadata, stream }: StoredEvent<DomainEvent>): AgentKey {
  const { workspaceId, agentId } = metadata;
  if (workspaceId === null || agentId === null) throw new Error(`The stream ${stream} belongs to no agent.`);
  return { workspaceId, agentId };
}

export function workspaceIdOf({ metadata, stream }: StoredEvent<DomainEvent>): string {
  if (metadata.workspaceId === null) throw new Error(`The stream ${stream} belongs to no workspace.`);
  return metadata.workspaceId;
}

export function isAfter({ metadata }: StoredEvent<DomainEvent>, time: Date): boolean {
  return Date.parse(metadata.time) > time.getTime();
}

export function originCausedBy({ id, metadata }: StoredEvent<DomainEvent>, job: string): Origin {
  return { ...onBehalfOf(metadata, job), causationId: id };
}
