import { agentStream, foldAgentDoc, type AgentDoc, type AgentEvent } from '@muster/agents';
import type { Logged } from '@muster/event-log';
import { agentKeyOf, categoryOf, qualifiedId, type Month } from '@muster/kernel';
import type { Batch, Projection } from '@muster/projections';
import { activityStream } from '../domain/activity';
import type { ActivityEvent, RunLogged } from '../domain/events';
import { deriveAgentLiveState, sortPriority } from '../domain/live-state';
import { toMicroCents } from '../domain/money';
import type { Run } from '../domain/run';

interface Tally {
  runCount: number;
  runningCount: number;
  queuedCount: number;
  latestRun: Pick<Run, 'id' | 'status' | 'liveness' | 'startedAt'> | null;
  lastActivityAt: string | null;
  /** Micro-cents, in decimal. */
  spent: Record<Month, string>;
  /** The last event of the agent's activity stream that these documents include. */
  revision: number;
}

export interface PresenceDoc extends AgentDoc, Tally {
  /** Derived from the tally, and kept only so that an index can sort by it. */
  priority: number;
}

export interface RunDoc {
  _id: string;
  workspaceId: string;
  agent: string;
  agentId: string;
  /** That of its first event. */
  position: string;
  run: Run;
}

interface Docs {
  presence: PresenceDoc;
  runs: RunDoc;
}

type Event = Logged<AgentEvent | ActivityEvent>;

const NO_RUNS: Tally = {
  runCount: 0,
  runningCount: 0,
  queuedCount: 0,
  latestRun: null,
  lastActivityAt: null,
  spent: {},
  revision: -1,
};

/** The presence list, and the runs that it is a tally of. */
export const activityProjection: Projection<AgentEvent | ActivityEvent, Docs> = {
  name: 'presence',
  version: 1,
  streams: [agentStream, activityStream],
  indexes: {
    presence: [{ workspaceId: 1, deleted: 1, priority: 1, nameKey: 1, _id: 1 }],
    runs: [
      { workspaceId: 1, position: -1 },
      { agent: 1, position: -1 },
    ],
  },

  async project(events, { presence, runs }) {
    const agentOf = (event: Event): string => qualifiedId(agentKeyOf(event));
    await presence.load(events.map(agentOf));
    await runs.load(
      events.flatMap((event) =>
        event.type === 'RunLogged' ? runDocId(agentOf(event), event.data.run.id) : [],
      ),
    );

    for (const event of events) {
      const id = agentOf(event);
      const doc = isActivity(event)
        ? { ...withActivity(presence.require(id), event, runs), revision: event.revision }
        : { ...NO_RUNS, ...presence.get(id), ...foldAgentDoc(presence.get(id), event).doc };
      presence.set({ ...doc, priority: sortPriority(deriveAgentLiveState(doc)) });
    }
  },
};

export function runDocId(agent: string, runId: string): string {
  return `${agent}:${runId}`;
}

function isActivity(event: Event): event is Logged<ActivityEvent> {
  return categoryOf(event.stream) === activityStream.category;
}

function withActivity(
  doc: PresenceDoc,
  event: Logged<ActivityEvent>,
  runs: Batch<Docs>['runs'],
): PresenceDoc {
  if (event.type === 'BudgetHardStopped') return { ...doc, stoppedIn: event.data.month };
  if (event.type === 'BudgetStopLifted') return { ...doc, stoppedIn: null };
  if (event.type !== 'RunLogged') return doc;

  const _id = runDocId(doc._id, event.data.run.id);
  const before = runs.get(_id);
  runs.set({
    _id,
    ...agentKeyOf(event),
    agent: doc._id,
    position: before?.position ?? event.position,
    run: event.data.run,
  });
  return { ...doc, ...withRun(doc, before?.run, event.data), lastActivityAt: event.metadata.time };
}

function withRun(
  tally: Tally,
  before: Run | undefined,
  { run, addedCostCents, month }: RunLogged,
): Partial<Tally> {
  const change = (status: Run['status']): number =>
    Number(run.status === status) - Number(before?.status === status);
  const { id, status, liveness, startedAt } = run;
  const latest = tally.latestRun;
  // Of two runs that started in the same millisecond, the one that was reported started later is the latest.
  const isLatest =
    latest?.id === id || (startedAt !== null && !before?.startedAt && startedAt >= (latest?.startedAt ?? ''));
  return {
    runCount: tally.runCount + (before ? 0 : 1),
    runningCount: tally.runningCount + change('running'),
    queuedCount: tally.queuedCount + change('pending'),
    latestRun: isLatest ? { id, status, liveness, startedAt } : latest,
    spent: {
      ...tally.spent,
      [month]: String(BigInt(tally.spent[month] ?? 0) + toMicroCents(addedCostCents)),
    },
  };
}
