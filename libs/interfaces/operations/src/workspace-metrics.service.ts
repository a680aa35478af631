import { ActivityProjection, LIVE_STATES, StopService, toCents } from '@muster/activity';
import { RegistryProjection } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { Clock, ignoreOutage, monthOf } from '@muster/domain';
import { ApprovalProjection, statusConditions } from '@muster/guardrails';
import { Metrics } from '@muster/observability';
import { Projections } from '@muster/projections';
import { ReleaseRequestProjection } from '@muster/releases';
import { Injectable } from '@nestjs/common';
import type { Collection, Document } from 'mongodb';
import { Gauge, type Registry } from 'prom-client';

/** After this, a scrape goes without these figures. */
const QUERY_MS = 2_000;

interface AgentGroup {
  _id: { workspace: string; priority: number; deleted: boolean };
  agents: number;
  stopped: number;
  microCents: string;
}

/** The figures of each workspace, from the read models. Every process reports the same ones. */
@Injectable()
export class WorkspaceMetrics {
  private readonly gauges: Record<'spent' | 'agents' | 'stopped' | 'emergency' | 'waiting', Gauge>;

  constructor(
    private readonly projections: Projections,
    private readonly stops: StopService,
    private readonly clock: Clock,
    { registry }: Metrics,
  ) {
    this.gauges = {
      spent: gauge(registry, 'muster_spent_cents', 'What was spent in the current month (UTC).'),
      agents: gauge(registry, 'muster_agents', 'Agents that are not deleted, by live state.', 'live_state'),
      stopped: gauge(registry, 'muster_budget_stopped_agents', 'Agents that a budget has stopped.'),
      emergency: gauge(registry, 'muster_emergency_stop', '1 while the emergency stop is on.'),
      waiting: gauge(registry, 'muster_waiting_approvals', 'Requests that wait for a person, by kind.', 'kind'),
    };
  }

  async refresh(): Promise<void> {
    const groups = (await this.agentGroups()) ?? [];
    const workspaces = [...new Set(groups.map(({ _id }) => _id.workspace))];
    const waiting = await this.waitingIn(workspaces);
    const emergencies = await mapConcurrently(workspaces, (id) =>
      this.stops.isEmergency(id, 'cached').catch(ignoreOutage),
    );

    for (const each of Object.values(this.gauges)) each.reset();
    for (const { _id, agents, stopped, microCents } of groups) {
      const { workspace, priority, deleted } = _id;
      this.gauges.spent.inc({ workspace }, toCents(BigInt(microCents)));
      this.gauges.stopped.inc({ workspace }, deleted ? 0 : stopped);
      if (!deleted) this.gauges.agents.set({ workspace, live_state: LIVE_STATES[priority] ?? '' }, agents);
    }
    for (const [index, workspace] of workspaces.entries()) {
      if (emergencies[index] !== undefined) this.gauges.emergency.set({ workspace }, Number(emergencies[index]));
      for (const [kind, counts] of Object.entries(waiting))
        if (counts) this.gauges.waiting.set({ workspace, kind }, counts.get(workspace) ?? 0);
    }
  }

  private agentGroups(): Promise<AgentGroup[] | undefined> {
    const month = monthOf(this.clock.now());
    const $group = {
      _id: { workspace: '$workspaceId', priority: '$priority', deleted: '$deleted' },
      agents: { $sum: 1 },
      stopped: { $sum: { $toInt: { $eq: ['$stoppedIn', month] } } },
      microCents: { $sum: { $toDecimal: `$spent.${month}` } },
    };
    return this.projections.peek(ActivityProjection, QUERY_MS, ({ presence }) =>
      presence.aggregate<AgentGroup>([{ $group }, { $set: { microCents: { $toString: '$microCents' } } }]).toArray(),
    );
  }

  /** A deleted agent's requests are left out, since nobody can decide them. */
  private async waitingIn(workspaces: string[]): Promise<Record<string, Map<string, number> | undefined>> {
    const { projections } = this;
    const from = await projections.peek(RegistryProjection, QUERY_MS, ({ agents }) =>
      Promise.resolve(agents.collectionName),
    );
    const count = async (requests: Pick<Collection, 'aggregate'>, pending: Document): Promise<Map<string, number>> => {
      const pipeline = [
        { $match: { workspaceId: { $in: workspaces }, ...pending } },
        { $lookup: { from, localField: 'agent', foreignField: '_id', as: 'agent' } },
        { $match: { 'agent.deleted': { $ne: true } } },
        { $sortByCount: '$workspaceId' },
      ];
      const rows = await requests.aggregate<{ _id: string; count: number }>(pipeline).toArray();
      return new Map(rows.map(({ _id, count }) => [_id, count]));
    };
    if (from === undefined) return {};
    const unexpired = statusConditions('pending', this.clock.now());
    const [action, release, selfEdit] = await Promise.all([
      projections.peek(ApprovalProjection, QUERY_MS, ({ approvals }) => count(approvals, unexpired)),
      projections.peek(ReleaseRequestProjection, QUERY_MS, ({ requests }) =>
        count(requests, { 'request.status': 'pending' }),
      ),
      projections.peek(RegistryProjection, QUERY_MS, ({ selfEdits }) => count(selfEdits, { status: 'pending' })),
    ]);
    return { action, release, self_edit: selfEdit };
  }
}

function gauge(registry: Registry, name: string, help: string, ...labels: string[]): Gauge {
  return new Gauge({ name, help, labelNames: ['workspace', ...labels], registers: [registry] });
}
