export interface StreamKey {
  workspaceId: string | null;
  agentId?: string;
  id?: string;
}

export interface AgentKey extends StreamKey {
  workspaceId: string;
  agentId: string;
}

export function streamName(category: string, { workspaceId, agentId, id }: StreamKey): string {
  return `${category}-${[workspaceId, agentId, id].filter((part) => part != null).join(':')}`;
}

export function categoryOf(stream: string): string {
  return stream.slice(0, Math.max(0, stream.indexOf('-')));
}

export function qualifiedId({ workspaceId, agentId }: AgentKey): string {
  return `${workspaceId}:${agentId}`;
}

/** For a stream that belongs to no workspace, the result names none. */
export function workspaceOfStream(stream: string): string {
  const end = stream.indexOf(':');
  return stream.slice(stream.indexOf('-') + 1, end < 0 ? undefined : end);
}

/** A stream's name without its category. The streams of one agent share it. */
export function keyOfStream(stream: string): string {
  return stream.slice(stream.indexOf('-') + 1);
}
