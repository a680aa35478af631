import { orgStream, viewerSubjects, type Org } from '@muster/agents';
import { foldCase } from '@muster/domain';
import { Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { orgChartOf, type ChartAgent, type ChartPlace } from './org-chart';

/** The places of this many agents are kept, over all workspaces and viewers. */
const MAX_KEPT_PLACES = 200_000;

type Places = (ChartAgent & ChartPlace)[];

/** The order of a workspace's org chart. It follows from the org's stream, and is kept until that changes. */
@Injectable()
export class OrgChartOrder {
  private readonly kept = new LRUCache<string, { nodes: Org['nodes']; places: Places }>({
    maxSize: MAX_KEPT_PLACES,
    sizeCalculation: ({ places }) => places.length + 1,
  });

  constructor(private readonly streams: Streams) {}

  async seenBy(caller: Caller): Promise<Places> {
    const { workspaceId } = caller;
    const [{ nodes }, viewer] = [await this.streams.cached(orgStream, { workspaceId }), viewerSubjects(caller)];
    const key = JSON.stringify([workspaceId, viewer]);
    const kept = this.kept.get(key);
    if (kept?.nodes === nodes) return kept.places;

    const visible = nodes.toArray().filter(([, { privateTo }]) => privateTo === null || viewer.includes(privateTo));
    const agents = visible.map(([agentId, { name, reportsTo }]) => ({ agentId, reportsTo, nameKey: foldCase(name) }));
    const places = orgChartOf(agents.sort((a, b) => (a.nameKey < b.nameKey ? -1 : 1)));
    this.kept.set(key, { nodes, places });
    return places;
  }
}
