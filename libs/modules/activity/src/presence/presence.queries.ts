import { ListedAgents, statusFilter, visibleTo } from '@muster/agents';
import { chunks } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, foldCase, monthOf, qualifiedId, wordsOf, type Month } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { keysOf } from '@muster/json';
import { mapPage, PAGE_SIZE, pageBy, pageByIndex, type Page, type PageRequest } from '@muster/paging';
import { containingAll, definedConditions, findPage, Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import type { Filter } from 'mongodb';
import { ActivityProjection, type PresenceDoc } from '../activity.projection';
import { LIVE_STATES, sortPriority, type AgentLiveState } from './live-state';
import { orgChartOf, type ChartAgent, type ChartPlace } from './org-chart';
import { OrgChartOrder } from './org-chart.service';
import { PastPresence } from './past-presence.service';
import { countPresence, matchesPresence, type Presence, type PresenceCounts, type PresenceFilter } from './presence';
import { PresenceViews } from './presence-view.service';
import { NO_RUNS } from './run-summary';

const SHOWN_FIELDS = ['json', 'stoppedIn', ...keysOf(NO_RUNS)] as const;

type ShownDoc = Pick<PresenceDoc, (typeof SHOWN_FIELDS)[number]>;

export class ListPresence extends QueryOf<
  { caller: Caller; filter: PageRequest & PresenceFilter & { asOf?: string } },
  Page<Presence>
>() {}

export class CountPresence extends QueryOf<{ caller: Caller; asOf?: string }, PresenceCounts>() {}

export interface OrgChartEntry extends Presence, ChartPlace {}

export class GetOrgChart extends QueryOf<
  { caller: Caller; filter: PageRequest & { asOf?: string } },
  Page<OrgChartEntry>
>() {}

interface PresenceGroup {
  _id: { priority: number; isPaused: boolean; isStopped: boolean };
  agents: number;
}

@Injectable()
export class PresenceQueries {
  private readonly listed = new ListedAgents();

  constructor(
    private readonly projections: Projections,
    private readonly views: PresenceViews,
    private readonly past: PastPresence,
    private readonly chartOrder: OrgChartOrder,
    private readonly clock: Clock,
  ) {}

  @Handles(ListPresence)
  async listPresence({ caller, filter: query }: ListPresence): Promise<Page<Presence>> {
    if (query.asOf !== undefined) {
      const all = await this.past.at(caller, { asOf: query.asOf, cursor: query.cursor });
      const listed = all.filter((agent) => matchesPresence(agent, query));
      return pageBy(listed, (agent) => `${agent.sortPriority} ${foldCase(agent.name)}`, query);
    }
    const filter = conditionsOf(caller, query, monthOf(this.clock.now()));
    const page = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      findPage(presence, { filter, sort: { priority: 1, nameKey: 1, _id: 1 }, fields: SHOWN_FIELDS }, query),
    );
    return mapPage(page, await this.viewOfDocs(caller));
  }

  @Handles(CountPresence)
  async countPresence({ caller, asOf }: CountPresence): Promise<PresenceCounts> {
    if (asOf !== undefined) {
      const listed = (await this.past.at(caller, { asOf })).filter((agent) => matchesPresence(agent, {}));
      return countPresence(
        listed.map(({ liveState, pausedBy }) => ({
          liveState,
          isPaused: pausedBy.includes('hand'),
          isStopped: pausedBy.includes('budget'),
          agents: 1,
        })),
      );
    }
    const month = monthOf(this.clock.now());
    const _id = { priority: '$priority', isPaused: '$pausedByHand', isStopped: { $eq: ['$stoppedIn', month] } };
    const pipeline = [{ $match: conditionsOf(caller, {}, month) }, { $group: { _id, agents: { $sum: 1 } } }];
    const groups = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      presence.aggregate<PresenceGroup>(pipeline).toArray(),
    );
    return countPresence(
      groups.map(({ _id: group, agents }) => ({
        ...group,
        liveState: LIVE_STATES[group.priority] as AgentLiveState,
        agents,
      })),
    );
  }

  /** Without a `limit`, returns the whole chart. */
  @Handles(GetOrgChart)
  async getOrgChart({ caller, filter: { asOf, cursor, limit = Infinity } }: GetOrgChart): Promise<Page<OrgChartEntry>> {
    if (asOf !== undefined)
      return pageByIndex(orgChartOf(await this.past.at(caller, { asOf, cursor })), { cursor, limit });
    const page = pageByIndex(await this.chartOrder.seenBy(caller), { cursor, limit });
    const items: OrgChartEntry[] = [];
    for (const places of chunks(page.items, PAGE_SIZE.max)) {
      const present = await this.presenceOf(caller, places);
      // An agent whose creation is still under way has a place, but no presence.
      for (const { agentId, depth, reportIds } of places) {
        const presence = present.get(agentId);
        if (presence) items.push({ ...presence, depth, reportIds });
      }
    }
    return { ...page, items };
  }

  private async presenceOf(caller: Caller, agents: ChartAgent[]): Promise<Map<string, Presence>> {
    const ids = agents.map(({ agentId }) => qualifiedId({ workspaceId: caller.workspaceId, agentId }));
    const filter = definedConditions<PresenceDoc>({ _id: { $in: ids }, ...visibleTo(caller), deleted: false });
    const docs = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      presence.find(filter, { hint: '_id_', batchSize: ids.length + 1 }).toArray(),
    );
    return new Map(docs.map(await this.viewOfDocs(caller)).map((presence) => [presence.agentId, presence]));
  }

  private async viewOfDocs({ workspaceId }: Caller): Promise<(doc: ShownDoc) => Presence> {
    const [month, view] = [monthOf(this.clock.now()), await this.views.prepare(workspaceId)];
    return (doc) => view(this.listed.from(doc), doc, doc.stoppedIn === month);
  }
}

function conditionsOf(caller: Caller, filter: PresenceFilter, month: Month): Filter<PresenceDoc> {
  const { liveState, paused, budgetPolicyId, includeArchived } = filter;
  return {
    ...definedConditions<PresenceDoc>({
      ...visibleTo(caller),
      deleted: false,
      archived: includeArchived ? undefined : false,
      priority: liveState && sortPriority(liveState),
      stoppedIn: paused === 'budget' ? month : undefined,
      budgetPolicyId,
    }),
    ...(paused && statusFilter('paused', month)),
    ...containingAll('text', wordsOf(filter.q)),
  };
}
