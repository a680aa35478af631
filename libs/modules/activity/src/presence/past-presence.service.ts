import { agentStreamKey, PastAgents, PastLists } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { foldCase, qualifiedId } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { ActivityProjection } from '../activity.projection';
import { BudgetService } from '../budgets/budget.service';
import { PastActivity } from '../past-activity.service';
import type { Presence } from './presence';
import { PresenceViews } from './presence-view.service';

@Injectable()
export class PastPresence {
  constructor(
    private readonly agents: PastAgents,
    private readonly activity: PastActivity,
    private readonly budgets: BudgetService,
    private readonly views: PresenceViews,
    private readonly lists: PastLists,
    private readonly projections: Projections,
  ) {}

  at(caller: Caller, query: { asOf: string; cursor?: string }): Promise<Presence[]> {
    return this.lists.get('presence', caller, query, (time) => this.fold(caller, time));
  }

  private async fold(caller: Caller, time: Date): Promise<Presence[]> {
    const { workspaceId } = caller;
    const docs = await this.projections.read(ActivityProjection, caller, ({ presence }) =>
      presence.find({ workspaceId }, { projection: { json: 0 } }).toArray(),
    );
    const present = new Map(docs.map((doc) => [doc._id, doc]));
    const view = await this.views.prepare(workspaceId, time);
    const all = await mapConcurrently(await this.agents.all(caller, time), async (agent) =>
      view(
        agent,
        await this.activity.runSummary(agent, time, present.get(qualifiedId(agentStreamKey(agent)))),
        await this.budgets.wasStopped(agent, time),
      ),
    );
    return all.sort((a, b) => (foldCase(a.name) < foldCase(b.name) ? -1 : 1));
  }
}
