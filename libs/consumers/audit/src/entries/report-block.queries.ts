import { definedConditions } from '@muster/projections';
import type { Collection } from 'mongodb';
import type { AuditFilter } from './filter';
import {
  endOfSecond,
  pointersIn,
  REPORT_TYPE,
  type ReportBlockDoc,
  type ReportPointer,
} from './report-block.projection';

const BLOCKS_AT_ONCE = 16;

/** An entry's place in the audit list, which has the latest first. */
export interface Place {
  time: string;
  /** The event's position. */
  _id: string;
}

export function latestFirst(a: Place, b: Place): number {
  return a.time === b.time ? (a._id < b._id ? 1 : -1) : a.time < b.time ? 1 : -1;
}

/** The places of the first `count` reports that match, and come after a place in the list. Times must be in UTC. */
export async function findReports(
  blocks: Collection<ReportBlockDoc>,
  filter: AuditFilter & { workspaceId: string },
  after: Place | undefined,
  count: number,
): Promise<Place[]> {
  const { workspaceId, agentId, actor, correlationId, type, excludeType, from, to } = filter;
  if (type?.includes(REPORT_TYPE) === false || excludeType?.includes(REPORT_TYPE)) return [];
  const [until] = [to, after?.time].filter((time) => time !== undefined).sort();
  const conditions = definedConditions<ReportBlockDoc>({
    workspaceId,
    agentIds: agentId,
    actorIds: actor,
    correlationIds: correlationId,
    newest: (from ?? until) && { $gte: from ?? '', ...(until && { $lte: endOfSecond(until) }) },
    oldest: until && { $lte: until },
  });

  let found: Place[] = [];
  const options = { sort: { newest: -1 }, projection: { newest: 1, pointers: 1 }, batchSize: BLOCKS_AT_ONCE } as const;
  for await (const block of blocks.find(conditions, options)) {
    if (block.newest < (found[count - 1]?.time ?? '')) break;
    const places = pointersIn(block).flatMap((pointer) => (matches(pointer, filter) ? placeOf(pointer) : []));
    const unseen = places.filter((place) => !after || (place._id !== after._id && latestFirst(after, place) < 0));
    found = [...found, ...unseen].sort(latestFirst).slice(0, count);
  }
  return found;
}

function placeOf([time, _id]: ReportPointer): Place {
  return { time, _id };
}

function matches([time, , agentId, actorId, correlationId]: ReportPointer, filter: AuditFilter): boolean {
  return (
    (filter.agentId ?? agentId) === agentId &&
    (filter.actor ?? actorId) === actorId &&
    (filter.correlationId ?? correlationId) === correlationId &&
    time >= (filter.from ?? time) &&
    (filter.to === undefined || time < filter.to)
  );
}
