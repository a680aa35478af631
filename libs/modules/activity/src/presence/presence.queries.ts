import { agentFromDoc, visibleTo } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { budgetPolicyStream, type BudgetPolicyTerms, type CatalogueState } from '@muster/catalogue';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, foldCase, monthOf, type Month } from '@muster/domain';
import { Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { mapPage, pageBy, type Page, type PageRequest } from '@muster/paging';
import { definedConditions, findPage, Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { ActivityProjection, type PresenceDoc } from '../activity.projection';
import { orgChartOf, type ChartPlace } from './org-chart';
import { PastPresence, presenceOf, type Presence } from './presence.service';

function presenceIn(doc: PresenceDoc, month: Month, policies: CatalogueState<BudgetPolicyTerms>): Presence {
  return presenceOf(agentFromDoc(doc), doc, doc.stoppedIn === month, month, policies);
}

export class ListPresence extends QueryOf<
  { caller: Caller; filter: PageRequest & { includeArchived?: boolean; asOf?: string } },
  Page<Presence>
>() {}

export interface OrgChartEntry extends Presence, ChartPlace {}

export class GetOrgChart extends QueryOf<
  { caller: Caller; filter: PageRequest & { asOf?: string } },
  Page<OrgChartEntry>
>() {}

@Injectable()
export class PresenceQueries {
  constructor(
    private readonly projections: Projections,
    private readonly streams: Streams,
    private readonly past: PastPresence,
    private readonly clock: Clock,
  ) {}

  @Handles(ListPresence)
  async listPresence({ caller, filter: query }: ListPresence): Promise<Page<Presence>> {
    if (query.asOf !== undefined) {
      const all = await this.past.at(caller, { asOf: query.asOf, cursor: query.cursor });
      const listed = all.filter(({ lifecycleStatus }) => query.includeArchived || lifecycleStatus !== 'archived');
      return pageBy(listed, ({ sortPriority, name }) => `${sortPriority} ${foldCase(name)}`, query);
    }
    const archived = query.includeArchived ? undefined : false;
    const filter = definedConditions<PresenceDoc>({ ...visibleTo(caller), deleted: false, archived });
    const page = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      findPage(presence, { filter, sort: { priority: 1, nameKey: 1, _id: 1 } }, query),
    );
    const month = monthOf(this.clock.now());
    const policies = await this.streams.cached(budgetPolicyStream, { workspaceId: caller.workspaceId });
    return mapPage(page, (doc) => presenceIn(doc, month, policies));
  }

  /** Without a `limit`, returns the whole chart. */
  @Handles(GetOrgChart)
  async getOrgChart({ caller, filter: { asOf, cursor, limit = Infinity } }: GetOrgChart): Promise<Page<OrgChartEntry>> {
    const chart = orgChartOf(
      await (asOf === undefined ? this.present(caller) : this.past.at(caller, { asOf, cursor })),
    );
    const page = pageBy(chart.entries(), ([place]) => String(place).padStart(10, '0'), { cursor, limit });
    return mapPage(page, ([, entry]) => entry);
  }

  private async present(caller: Caller): Promise<Presence[]> {
    const filter = definedConditions<PresenceDoc>({ ...visibleTo(caller), deleted: false });
    const docs = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      presence.find(filter, { sort: { nameKey: 1 } }).toArray(),
    );
    const month = monthOf(this.clock.now());
    const policies = await this.streams.cached(budgetPolicyStream, { workspaceId: caller.workspaceId });
    return mapConcurrently(docs, (doc) => Promise.resolve(presenceIn(doc, month, policies)));
  }
}
