import { mapConcurrently } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, foldCase, monthOf, qualifiedId, wordsOf } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { omit, pick } from '@muster/json';
import { mapPage, pageBy, type Page, type PageRequest } from '@muster/paging';
import { containingAll, definedConditions, findPage, Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import type { Agent } from '../agent';
import { AgentFinder } from '../agent-finder.service';
import { agentView, type AgentView } from '../agent-view';
import { AgentViews } from '../agent-view.service';
import type { AgentRole } from '../definition/agent-roles';
import { LONG_TEXTS, skillSlug } from '../definition/definition';
import type { LifecycleStatus } from '../lifecycle/lifecycle';
import type { AgentTarget } from '../target-agent.decorator';
import { statusFilter, visibleTo } from './agent-doc.projection';
import { ListedAgents } from './listed-agents.service';
import { PastAgents } from './past-agents.service';
import { PastLists } from './past-lists.service';
import { RegistryProjection, searchText, SETTING_FIELDS, type RegistryDoc } from './registry.projection';

export type AgentSummary = Omit<AgentView, 'persona' | 'systemPrompt' | 'sections' | 'onboarding' | 'ownSkills'>;

export interface AgentFilter extends PageRequest {
  ids?: string[];
  q?: string;
  modelId?: string;
  budgetPolicyId?: string;
  runtimeProfileId?: string;
  role?: AgentRole;
  skill?: string;
  lifecycleStatus?: LifecycleStatus;
  reportsTo?: string;
  includeDeleted?: boolean;
  asOf?: string;
}

export class GetAgent extends QueryOf<
  AgentTarget & { options?: Pick<AgentFilter, 'includeDeleted' | 'asOf'> },
  AgentView
>() {}

export class ListAgents extends QueryOf<{ caller: Caller; filter: AgentFilter }, Page<AgentSummary>>() {}

@Injectable()
export class RegistryQueries {
  private readonly listed = new ListedAgents();
  private readonly summaries = new WeakMap<Agent, AgentSummary>();

  constructor(
    private readonly finder: AgentFinder,
    private readonly past: PastAgents,
    private readonly pastLists: PastLists,
    private readonly views: AgentViews,
    private readonly projections: Projections,
    private readonly clock: Clock,
  ) {}

  @Handles(GetAgent)
  async getAgent({ caller, ref, options: { includeDeleted, asOf } = {} }: GetAgent): Promise<AgentView> {
    if (asOf === undefined) return this.views.of(await this.finder.find(caller, ref, { includeDeleted }), caller);
    const time = new Date(asOf);
    return this.views.asOf(await this.past.find(caller, ref, time, { includeDeleted }), time, caller);
  }

  @Handles(ListAgents)
  async listAgents({ caller, filter: query }: ListAgents): Promise<Page<AgentSummary>> {
    if (query.asOf) return this.listAsOf(caller, query, new Date(query.asOf));
    const month = monthOf(this.clock.now());
    const filter = definedConditions<RegistryDoc>({
      ...visibleTo(caller),
      ...(query.lifecycleStatus && statusFilter(query.lifecycleStatus, month)),
      deleted: query.includeDeleted ? undefined : false,
      ...containingAll('text', wordsOf(query.q)),
      _id: query.ids && { $in: query.ids.map((agentId) => qualifiedId({ workspaceId: caller.workspaceId, agentId })) },
      ...pick(query, SETTING_FIELDS),
      role: query.role,
      skills: query.skill && skillSlug(query.skill),
      reportsTo: await this.managerId(caller, query.reportsTo),
    });
    const page = await this.projections.read(RegistryProjection, caller, ({ agents }) =>
      findPage(agents, { filter, sort: { nameKey: 1, _id: 1 }, fields: ['json', 'stoppedIn'] }, query),
    );
    return mapPage(page, (doc) => this.summaryFor(caller, this.listed.from(doc), doc.stoppedIn === month));
  }

  /** Most summaries follow from the agent alone, and are kept. */
  private summaryFor({ actor }: Caller, agent: Agent, isBudgetStopped: boolean): AgentSummary {
    if (isBudgetStopped || agent.hasPrivateOrigin) return summaryOf(agentView(agent, isBudgetStopped, actor.id));
    const summary = this.summaries.get(agent) ?? summaryOf(agentView(agent, false, null));
    this.summaries.set(agent, summary);
    return summary;
  }

  private async listAsOf(caller: Caller, filter: AgentFilter, time: Date): Promise<Page<AgentSummary>> {
    const { ids, includeDeleted, reportsTo: manager } = filter;
    const reportsTo = manager?.startsWith('@') ? (await this.past.find(caller, manager, time)).id : manager;
    const name = includeDeleted ? 'agents, deleted too' : 'agents';
    const fold = async (): Promise<AgentSummary[]> =>
      mapConcurrently(await this.past.all(caller, time, { includeDeleted }, ids), async (agent) =>
        summaryOf(await this.views.asOf(agent, time, caller)),
      );
    const all = await (ids
      ? fold()
      : this.pastLists.get(name, caller, { asOf: time.toISOString(), cursor: filter.cursor }, fold));
    const matching = all.filter((agent) => matches(agent, { ...filter, reportsTo }));
    return pageBy(matching, (agent) => `${foldCase(agent.name)} ${agent.id}`, filter);
  }

  private async managerId(caller: Caller, ref: string | undefined): Promise<string | null | undefined> {
    if (ref === 'none') return null;
    return ref?.startsWith('@') ? (await this.finder.find(caller, ref)).id : ref;
  }
}

function summaryOf(agent: AgentView): AgentSummary {
  return omit(agent, LONG_TEXTS);
}

function matches(agent: AgentSummary, filter: AgentFilter): boolean {
  const { q, role, skill, lifecycleStatus, reportsTo } = filter;
  return (
    SETTING_FIELDS.every((field) => !filter[field] || agent[field] === filter[field]) &&
    wordsOf(q).every((word) => searchText(agent).includes(word)) &&
    (!role || agent.role === role) &&
    (!skill || agent.skills.includes(skillSlug(skill))) &&
    (!lifecycleStatus || agent.lifecycleStatus === lifecycleStatus) &&
    (!reportsTo || agent.reportsTo === (reportsTo === 'none' ? null : reportsTo))
  );
}
