import { Refused, type Actor } from '@muster/domain';
import { NO_TOKENS } from '../prices/tokens';
import type { RunV2 } from './run.events';

export const RUN_STATUSES = ['pending', 'running', 'completed', 'error'] as const;

export const OPEN_STATUSES = ['pending', 'running'] as const;

export const LIVENESSES = [
  'alive',
  'productive',
  'completed',
  'empty',
  'blocked',
  'stalled',
  'looping',
  'failed',
  'dead',
] as const;

export type RunStatus = (typeof RUN_STATUSES)[number];
export type Liveness = (typeof LIVENESSES)[number];

export interface RunRef {
  agentId: string;
  runId: string;
}

/** A child run's place in its run tree, and the limits that apply to it. */
export interface ChildTerms {
  parent: RunRef;
  root: RunRef;
  /** 1 for a child of the root. */
  depth: number;
  deadline: string;
  deniedTools: string[];
  archiveAfterMinutes: number;
}

/** A run in memory. To give it a field that events lack, extend this type: the folds then fail to compile until they set it. */
export type Run = RunV2;

export function isFinished({ status }: Pick<Run, 'status'>): boolean {
  return status === 'completed' || status === 'error';
}

export function isPastDeadline({ child }: Pick<Run, 'child'>, now: Date): boolean {
  return child !== null && Date.parse(child.deadline) <= now.getTime();
}

export function archivedAt({ child, finishedAt }: Run): string | null {
  if (!child || finishedAt === null) return null;
  return new Date(Date.parse(finishedAt) + child.archiveAfterMinutes * 60_000).toISOString();
}

/** A space's guardrails override the agent's, so an agent must not choose its own space. */
export function assertMayNameSpace(actor: Actor, spaceId: string | undefined): void {
  if (spaceId === undefined || actor.kind !== 'agent') return;
  const errors = [{ path: 'spaceId', message: 'can be named only by a runner or an admin' }];
  throw Refused.forbidden('runner_required', 'An agent cannot name a space: that of its run applies.', errors);
}

export function newRun(id: string, now: Date): Run {
  return {
    id,
    status: 'pending',
    liveness: null,
    createdAt: now.toISOString(),
    startedAt: null,
    finishedAt: null,
    costCents: 0,
    ...NO_TOKENS,
    unpricedTokens: 0,
    modelId: null,
    version: null,
    prefixHash: null,
    error: null,
    lastSeenAt: now.toISOString(),
    endedByWatchdog: false,
    dispatchId: null,
    label: null,
    spaceId: null,
    handoffFrom: null,
    child: null,
    tags: {},
    scores: {},
    cancelled: null,
    labelRevision: null,
    isCanary: false,
    correction: null,
    accounts: null,
  };
}
