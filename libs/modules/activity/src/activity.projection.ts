import { agentStream, foldAgentDoc, type AgentDoc, type AgentEvent } from '@muster/agents';
import { agentKeyOf, categoryOf, qualifiedId, type Month } from '@muster/domain';
import type { LoggedEvent } from '@muster/event-store';
import { keysOf } from '@muster/json';
import type { Batch, Indexes, Projection } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { activityStream, type ActivityEvent } from './activity';
import { hasReachedPercent } from './budgets/monthly-budget';
import { deriveAgentLiveState, deriveRunLiveState, sortPriority, type RunLiveState } from './presence/live-state';
import { presenceText } from './presence/presence';
import { addToRunSummary, lastActivity, NO_RUNS, type RunSummary } from './presence/run-summary';
import { archivedAt, OPEN_STATUSES, type Run, type RunStatus } from './runs/run';
import { isRunEvent, type RunEvent } from './runs/run.events';
import { projectSpend, spendDocId, spendKeyOf, type ChargeDoc, type SpendDoc } from './spend/spend.projection';

export interface PresenceDoc extends AgentDoc, RunSummary {
  priority: number;
  /** What `q` searches, in folded case. */
  text: string;
  budgetPolicyId: string | null;
  /** The revision of the last activity event that these documents include. */
  revision: number;
  /** The agent's own monthly cap. */
  capCents: number;
  /** The month in which its spend has reached that cap, if no budget stop is recorded for it. */
  lacksStopIn: Month | null;
}

export interface RunDoc {
  _id: string;
  workspaceId: string;
  agent: string;
  agentId: string;
  position: string;
  archivedAt: string | null;
  run: Run;
  /** Its status and its live state, so that one index serves a filter by either. */
  state: string;
  traceparent: string | null;
  chargeCount: number;
}

interface Docs {
  presence: PresenceDoc;
  runs: RunDoc;
  spend: SpendDoc;
  charges: ChargeDoc;
}

type Event = LoggedEvent<AgentEvent | ActivityEvent>;

/** Builds the presence list, the runs and the spend. */
@Injectable()
export class ActivityProjection implements Projection<AgentEvent | ActivityEvent, Docs> {
  readonly name = 'presence';
  readonly version = 6;
  readonly streams = [agentStream, activityStream];
  readonly isPerAgent = true;
  /** An agent's runs, spend and revision are then in one partition, and commit together. `RunIndex` relies on that. */
  readonly partitionBy = 'agent';
  readonly indexes: Indexes<Docs> = {
    presence: [
      { workspaceId: 1, deleted: 1, priority: 1, nameKey: 1, _id: 1 },
      { deleted: 1, stoppedIn: 1 },
      { deleted: 1, lacksStopIn: 1 },
    ],
    runs: [
      // A list of all states names each of them, and MongoDB merges their ranges.
      { workspaceId: 1, state: 1, position: -1 },
      { agent: 1, state: 1, position: -1 },
      [{ 'run.status': 1, 'run.lastSeenAt': 1 }, { where: { 'run.status': { $in: OPEN_STATUSES } } }],
      [{ 'run.child.deadline': 1 }, { where: { 'run.status': { $in: OPEN_STATUSES }, 'run.child.depth': { $gt: 0 } } }],
    ],
    spend: [
      { workspaceId: 1, day: 1 },
      { agent: 1, day: 1 },
    ],
    charges: [{ workspaceId: 1, time: 1 }],
  };

  async project(events: Event[], batch: Batch<Docs>): Promise<void> {
    const { presence, runs, spend } = batch;
    const runEvents = events.filter(isRunEvent);
    await presence.load(events.map(agentOf));
    await runs.load(runEvents.map((event) => runDocId(agentOf(event), event.data.run.id)));
    await spend.load(runEvents.flatMap((event) => (event.type === 'RunLogged' ? spendDocId(spendKeyOf(event)) : [])));

    for (const event of events) {
      const id = agentOf(event);
      const doc = isActivity(event)
        ? { ...(await withActivity(presence.require(id), event, batch)), revision: event.revision }
        : withAgentEvent(presence.get(id), event);
      presence.set({ ...doc, priority: sortPriority(deriveAgentLiveState(doc)), lacksStopIn: monthLackingStop(doc) });
    }
  }
}

export function runDocId(agent: string, runId: string): string {
  return `${agent}:${runId}`;
}

export function runStateKey(status: RunStatus, liveState: RunLiveState): string {
  return `${status} ${liveState}`;
}

function agentOf(event: Event): string {
  return qualifiedId(agentKeyOf(event));
}

function isActivity(event: Event): event is LoggedEvent<ActivityEvent> {
  return categoryOf(event.stream) === activityStream.category;
}

function withAgentEvent(
  before: PresenceDoc | undefined,
  event: LoggedEvent<AgentEvent>,
): Omit<PresenceDoc, 'priority' | 'lacksStopIn'> {
  const { doc, agent } = foldAgentDoc(before, event);
  const { monthlyBudgetCents: capCents, budgetPolicyId } = agent.definition;
  return {
    ...NO_RUNS,
    revision: -1,
    ...before,
    ...doc,
    capCents,
    budgetPolicyId,
    text: presenceText(agent.definition),
  };
}

function monthLackingStop({
  spent,
  capCents,
  stoppedIn,
}: Pick<PresenceDoc, 'spent' | 'capCents' | 'stoppedIn'>): Month | null {
  const month = keysOf(spent).sort().at(-1) ?? '';
  return stoppedIn !== month && hasReachedPercent(BigInt(spent[month] ?? 0), capCents, 100) ? month : null;
}

async function withActivity(
  doc: PresenceDoc,
  event: LoggedEvent<ActivityEvent>,
  batch: Batch<Docs>,
): Promise<PresenceDoc> {
  if (event.type === 'BudgetHardStopped') return { ...doc, stoppedIn: event.data.month };
  if (event.type === 'BudgetStopLifted') return { ...doc, stoppedIn: null };
  return isRunEvent(event) ? withRun(doc, event, batch) : doc;
}

async function withRun(doc: PresenceDoc, event: LoggedEvent<RunEvent>, batch: Batch<Docs>): Promise<PresenceDoc> {
  const { run } = event.data;
  const _id = runDocId(doc._id, run.id);
  const before = batch.runs.get(_id);
  const position = before?.position ?? event.position;
  batch.runs.set({
    _id,
    ...agentKeyOf(event),
    agent: doc._id,
    position,
    archivedAt: archivedAt(run),
    run,
    state: runStateKey(run.status, deriveRunLiveState(run)),
    traceparent: before?.traceparent ?? event.metadata.traceparent ?? null,
    chargeCount:
      event.type === 'RunLogged'
        ? await projectSpend(batch, event, { _id, position }, before)
        : (before?.chargeCount ?? 0),
  });
  if (event.type === 'RunHeardFrom') return { ...doc, lastActivityAt: lastActivity(doc, run) };
  return { ...doc, ...addToRunSummary(doc, before?.run, event.data) };
}
