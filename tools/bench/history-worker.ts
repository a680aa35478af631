// Runs in a worker thread, so that `growth` can fill a log with all cores.
import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { activityStream, logRun, newRun, type ActivityEvent, type Run } from '@muster/activity';
import { mapConcurrently } from '@muster/async';
import type { Snapshot } from '@muster/event-store';
import { ActivityWriter } from './activity-writer';
import { openLogAt, type LogAddress } from './log-address';

const RUNS_IN_A_ROW = 25;

/** Each run is reported as running, and then as completed. */
export const EVENTS_IN_A_ROW = 2 * RUNS_IN_A_ROW;

/** The events are dated this far ahead. Otherwise the hourly seal would check them all during the measurements. */
const AHEAD_MS = 24 * 60 * 60_000;

export interface HistoryTask {
  log: LogAddress;
  agentIds: string[];
  /** In each turn, every agent gets `EVENTS_IN_A_ROW` events. */
  turns: number;
}

/** Returns each stream's snapshot, which the process that took these reports would have saved. */
export async function writeHistory({ log: address, agentIds, turns }: HistoryTask): Promise<Map<string, Snapshot>> {
  const log = openLogAt(address);
  const [writer, snapshots] = [new ActivityWriter(log), new Map<string, Snapshot>()];
  const agents = agentIds.map((agentId) => ({ key: { workspaceId: 'bench', agentId }, state: activityStream.initial }));
  for (let turn = 1; turn <= turns; turn++) {
    await mapConcurrently(agents, async (agent) => {
      const time = new Date(Date.now() + AHEAD_MS);
      const events = await writer.append(agent.key, runsAt(time), time);
      agent.state = events.reduce((state, event) => activityStream.evolve(state, event), agent.state);
      const last = events.at(-1);
      if (turn < turns || !last) return;
      const json = JSON.stringify(activityStream.snapshot?.save(agent.state));
      snapshots.set(last.stream, { revision: last.revision, hash: last.metadata.hash, json });
    });
  }
  await log.close();
  return snapshots;
}

function runsAt(time: Date): ActivityEvent[] {
  const at = time.toISOString();
  const running: Run = {
    ...newRun('', time),
    status: 'running',
    liveness: 'alive',
    startedAt: at,
    modelId: 'm',
    costCents: 0.25,
    inputTokens: 1200,
  };
  const completed: Run = {
    ...running,
    status: 'completed',
    liveness: 'completed',
    finishedAt: at,
    costCents: 1.5,
    inputTokens: 4800,
    outputTokens: 900,
  };
  return Array.from({ length: RUNS_IN_A_ROW }, () => randomUUID()).flatMap((id) => [
    ...logRun({ ...running, id }, time, { addedCostCents: 0.25 }),
    ...logRun({ ...completed, id }, time, { addedCostCents: 1.25 }),
  ]);
}
