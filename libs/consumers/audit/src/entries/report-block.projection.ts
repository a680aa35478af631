import { workspaceIdOf, type DomainEvent } from '@muster/domain';
import type { LoggedEvent, Position } from '@muster/event-store';

/** Most events are of this type, and change no fields. So they get no document each, and are read from the log. */
export const REPORT_TYPE = 'RunLogged';

/** Where one report is in the log, and what the audit list's filters ask of it. */
export type ReportPointer = [time: string, position: Position, agentId: string, actorId: string, correlationId: string];

/** Some reports of one workspace, from within one second. A block is never changed, so several may share a second. */
export interface ReportBlockDoc {
  /** The position of its first report. */
  _id: string;
  workspaceId: string;
  oldest: string;
  newest: string;
  agentIds: string[];
  actorIds: string[];
  correlationIds: string[];
  /** Its pointers, as JSON text. */
  pointers: string;
}

export function reportBlocksOf(events: LoggedEvent<DomainEvent>[]): ReportBlockDoc[] {
  const groups = new Map<string, { workspaceId: string; pointers: ReportPointer[] }>();
  for (const event of events) {
    const [{ time, agentId, actor, correlationId }, workspaceId] = [event.metadata, workspaceIdOf(event)];
    const key = `${workspaceId} ${endOfSecond(time)}`;
    const group = groups.get(key) ?? { workspaceId, pointers: [] };
    group.pointers.push([time, event.position, agentId ?? '', actor.id, correlationId]);
    groups.set(key, group);
  }
  return [...groups.values()].map(({ workspaceId, pointers }) => {
    const column = (index: number): string[] => [...new Set(pointers.map((pointer) => pointer[index] as string))];
    const times = column(0).sort();
    return {
      _id: pointers[0]?.[1] as string,
      workspaceId,
      oldest: times[0] as string,
      newest: times.at(-1) as string,
      agentIds: column(2),
      actorIds: column(3),
      correlationIds: column(4),
      pointers: JSON.stringify(pointers),
    };
  });
}

export function pointersIn({ pointers }: Pick<ReportBlockDoc, 'pointers'>): ReportPointer[] {
  return JSON.parse(pointers) as ReportPointer[];
}

export function endOfSecond(time: string): string {
  return `${time.slice(0, -'000Z'.length)}999Z`;
}
