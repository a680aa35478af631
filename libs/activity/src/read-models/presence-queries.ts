import {
  AgentFinder,
  agentIn,
  lifecycleOf,
  visibleTo,
  type Definition,
  type Lifecycle,
} from '@muster/agents';
import { budgetPolicies, entryIn, type BudgetPolicyTerms, type Listing } from '@muster/catalogue';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Clock, mapPage, monthOf, wholePage, type Month, type Page, type PageRequest } from '@muster/kernel';
import { findPage, Projections, whereGiven } from '@muster/projections';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { BudgetKeeper } from '../commands/budget-keeper';
import type { Budget } from '../domain/budget';
import { deriveAgentLiveState, sortPriority, type AgentLiveState } from '../domain/live-state';
import { toCents } from '../domain/money';
import { chartOf, type ChartPlace } from '../domain/org-chart';
import { activityProjection, type PresenceDoc } from './activity.projection';

export interface Presence extends Lifecycle {
  agentId: string;
  name: string;
  title: string;
  role: Definition['role'];
  reportsTo: string | null;
  liveState: AgentLiveState;
  sortPriority: number;
  runningCount: number;
  queuedCount: number;
  capacity: number;
  lastActivityAt: string | null;
  /** This month's. */
  spentCents: number;
  capCents: number;
}

export function presenceOf(doc: PresenceDoc, month: Month, policies: Listing<BudgetPolicyTerms>): Presence {
  const { id, definition } = agentIn(doc);
  const liveState = deriveAgentLiveState(doc);
  return {
    agentId: id,
    name: definition.name,
    title: definition.title,
    role: definition.role,
    reportsTo: definition.reportsTo,
    liveState,
    sortPriority: sortPriority(liveState),
    ...lifecycleOf(doc, doc.stoppedIn === month),
    runningCount: doc.runningCount,
    queuedCount: doc.queuedCount,
    capacity: definition.maxConcurrentTasks,
    lastActivityAt: doc.lastActivityAt,
    spentCents: toCents(doc.spent[month] ?? 0n),
    capCents: (entryIn(policies, definition.budgetPolicyId) ?? definition).monthlyBudgetCents,
  };
}

export class ListPresence extends Query<Page<Presence>> {
  constructor(
    readonly caller: Caller,
    readonly filter: PageRequest & { includeArchived?: boolean },
  ) {
    super();
  }
}

@QueryHandler(ListPresence)
export class ListPresenceHandler implements IQueryHandler<ListPresence> {
  constructor(
    private readonly projections: Projections,
    private readonly streams: Streams,
    private readonly clock: Clock,
  ) {}

  async execute({ caller, filter: asked }: ListPresence): Promise<Page<Presence>> {
    const archived = asked.includeArchived ? undefined : false;
    const filter = whereGiven<PresenceDoc>({ ...visibleTo(caller), deleted: false, archived });
    const page = await this.projections.read(activityProjection, caller, ({ presence }) =>
      findPage(presence, { filter, sort: { priority: 1, nameKey: 1, _id: 1 } }, asked),
    );
    const month = monthOf(this.clock.now());
    const policies = await this.streams.view(budgetPolicies, { workspaceId: caller.workspaceId });
    return mapPage(page, (doc) => presenceOf(doc, month, policies));
  }
}

export interface OrgChartEntry extends Presence, ChartPlace {}

export class GetOrgChart extends Query<Page<OrgChartEntry>> {
  constructor(readonly caller: Caller) {
    super();
  }
}

@QueryHandler(GetOrgChart)
export class GetOrgChartHandler implements IQueryHandler<GetOrgChart> {
  constructor(
    private readonly projections: Projections,
    private readonly streams: Streams,
    private readonly clock: Clock,
  ) {}

  async execute({ caller }: GetOrgChart): Promise<Page<OrgChartEntry>> {
    const filter = whereGiven<PresenceDoc>({ ...visibleTo(caller), deleted: false });
    const docs = await this.projections.read(activityProjection, caller, ({ presence }) =>
      presence.find(filter, { sort: { nameKey: 1 } }).toArray(),
    );
    const month = monthOf(this.clock.now());
    const policies = await this.streams.view(budgetPolicies, { workspaceId: caller.workspaceId });
    return wholePage(chartOf(docs.map((doc) => presenceOf(doc, month, policies))));
  }
}

export class GetBudget extends Query<Budget> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
  ) {
    super();
  }
}

@QueryHandler(GetBudget)
export class GetBudgetHandler implements IQueryHandler<GetBudget> {
  constructor(
    private readonly agents: AgentFinder,
    private readonly keeper: BudgetKeeper,
  ) {}

  async execute({ caller, ref }: GetBudget): Promise<Budget> {
    return this.keeper.budgetOf(await this.agents.find(caller, ref, { deleted: true }), 'view');
  }
}
