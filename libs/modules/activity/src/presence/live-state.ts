import type { Run } from '../runs/run';

/** In the order of the presence list. A state's index is its `sortPriority`. */
export const LIVE_STATES = ['running', 'blocked', 'failed', 'queued', 'succeeded', 'idle', 'neverRun'] as const;

export type LiveState = (typeof LIVE_STATES)[number];
export const AGENT_LIVE_STATES = ['neverRun', 'running', 'failed', 'blocked', 'idle'] as const;
export type AgentLiveState = (typeof AGENT_LIVE_STATES)[number];
/** `idle`: the run was cancelled. */
export const RUN_LIVE_STATES = ['running', 'blocked', 'failed', 'queued', 'succeeded', 'idle'] as const;
export type RunLiveState = (typeof RUN_LIVE_STATES)[number];

type Outcome = Pick<Run, 'status' | 'liveness'>;

export interface RunCounts {
  runCount: number;
  runningCount: number;
  latestRun: Outcome | null;
}

export function sortPriority(state: LiveState): number {
  return LIVE_STATES.indexOf(state);
}

export function deriveAgentLiveState({ runCount, runningCount, latestRun }: RunCounts): AgentLiveState {
  if (runCount === 0) return 'neverRun';
  if (runningCount > 0) return 'running';
  return (latestRun && problemStateOf(latestRun)) ?? 'idle';
}

export function deriveRunLiveState(run: Outcome & Pick<Run, 'cancelled'>): RunLiveState {
  if (run.cancelled) return 'idle';
  if (run.status === 'running') return 'running';
  return problemStateOf(run) ?? (run.status === 'pending' ? 'queued' : 'succeeded');
}

function problemStateOf({ status, liveness }: Outcome): 'failed' | 'blocked' | undefined {
  if (status === 'error' || liveness === 'failed' || liveness === 'dead') return 'failed';
  return liveness === 'blocked' || liveness === 'stalled' || liveness === 'looping' ? 'blocked' : undefined;
}
