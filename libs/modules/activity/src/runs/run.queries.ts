import { AgentFinder, agentStreamKey, ofVisibleAgents, type AgentTarget } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, qualifiedId, Refused } from '@muster/domain';
import type { Caller } from '@muster/identity';
import type { Page, PageRequest } from '@muster/paging';
import { containing, definedConditions, findPage, Projections } from '@muster/projections';
import { PrefixService } from '@muster/prompts';
import { Injectable } from '@nestjs/common';
import type { Document } from 'mongodb';
import { ActivityProjection, runDocId, runStateKey, type RunDoc } from '../activity.projection';
import { RunContexts } from '../dispatch/run-context.service';
import { RUN_LIVE_STATES, type RunLiveState } from '../presence/live-state';
import { RunIndex } from '../run-index/run-index.service';
import { RUN_STATUSES, type Liveness, type RunStatus } from './run';
import { RunViews, type RunView } from './run-view.service';

export interface RunFilter {
  status?: RunStatus;
  liveState?: RunLiveState;
  liveness?: Liveness[];
  q?: string;
  version?: number;
  from?: string;
  to?: string;
  includeArchived?: boolean;
}

/** Without `ref`, the runs of all the agents that the caller sees. */
export class ListRuns extends QueryOf<
  { caller: Caller; filter: PageRequest & RunFilter; ref?: string },
  Page<RunView>
>() {}

export class GetRun extends QueryOf<AgentTarget & { runId: string }, RunView>() {}

export interface RunPrompt {
  runId: string;
  /** `unknown`: the runner named no version or hash, or one that Muster never gave out. */
  status: 'known' | 'unknown';
  version: number | null;
  prefixHash: string | null;
  prefix: string | null;
  /** The event that holds the prefix. Its proof shows a redacted prefix, which no longer has its hash, to be genuine. */
  prefixEventId: string | null;
  /** What its dispatch put last in the suffix, with any credential masked. */
  context: string | null;
}

export class GetRunPrompt extends QueryOf<AgentTarget & { runId: string }, RunPrompt>() {}

@Injectable()
export class RunQueries {
  constructor(
    private readonly projections: Projections,
    private readonly agents: AgentFinder,
    private readonly clock: Clock,
    private readonly views: RunViews,
    private readonly runIndex: RunIndex,
    private readonly prefixes: PrefixService,
    private readonly contexts: RunContexts,
  ) {}

  @Handles(ListRuns)
  async listRuns({ caller, filter: query, ref }: ListRuns): Promise<Page<RunView>> {
    const agent = ref === undefined ? undefined : await this.agents.find(caller, ref, { includeDeleted: true });
    const filter = {
      ...(agent ? { agent: qualifiedId(agentStreamKey(agent)) } : { workspaceId: caller.workspaceId }),
      ...conditionsOf(query),
      ...(!query.includeArchived && { archivedAt: { $not: { $lte: this.clock.now().toISOString() } } }),
    };
    const scope = { ...caller, agentId: agent?.id };
    const page = await this.projections.read(ActivityProjection, scope, ({ runs, presence }) =>
      findPage(runs, { filter, sort: { position: -1 }, then: agent ? [] : ofVisibleAgents(presence, caller) }, query),
    );
    const items = await mapConcurrently(page.items, (doc) => this.view(caller, doc));
    return { ...page, items };
  }

  @Handles(GetRun)
  async getRun({ caller, ref, runId }: GetRun): Promise<RunView> {
    const agent = await this.agents.find(caller, ref, { includeDeleted: true });
    const _id = runDocId(qualifiedId(agentStreamKey(agent)), runId);
    const scope = { ...caller, agentId: agent.id };
    const doc = await this.projections.read(ActivityProjection, scope, ({ runs }) => runs.findOne({ _id }));
    if (!doc) throw Refused.notFound('run');
    return this.view(caller, doc);
  }

  @Handles(GetRunPrompt)
  async getRunPrompt({ caller, ref, runId }: GetRunPrompt): Promise<RunPrompt> {
    const key = agentStreamKey(await this.agents.find(caller, ref, { includeDeleted: true, auditorSeesPrivate: true }));
    const run = await this.runIndex.find(key, runId);
    if (!run) throw Refused.notFound('run');
    const { version, prefixHash } = run;
    const { prefix = null, eventId: prefixEventId = null } =
      (await this.prefixes.findStored(key, prefixHash ?? '')) ?? {};
    const context = await this.contexts.find(key, run);
    return {
      runId,
      status: prefix === null ? 'unknown' : 'known',
      version,
      prefixHash,
      prefix,
      prefixEventId,
      context,
    };
  }

  private async view(caller: Caller, { agentId, run, traceparent }: RunDoc): Promise<RunView> {
    return { ...(await this.views.of(caller, agentId, run)), ...(traceparent !== null && { traceparent }) };
  }
}

function conditionsOf({ status, liveState, liveness, q, version, from, to }: RunFilter): Document {
  const states = (status ? [status] : RUN_STATUSES).flatMap((each) =>
    (liveState ? [liveState] : RUN_LIVE_STATES).map((live) => runStateKey(each, live)),
  );
  const inUtc = (time: string): string => new Date(time).toISOString();
  return definedConditions<Document>({
    state: { $in: states },
    $or: q && ['run.id', 'run.error'].map((field) => ({ [field]: { ...containing(q), $options: 'i' } })),
    'run.liveness': liveness && { $in: liveness },
    'run.version': version,
    'run.createdAt': (from ?? to) && { ...(from && { $gte: inUtc(from) }), ...(to && { $lt: inUtc(to) }) },
  });
}
