import { toCents, toMicroCents } from './money';

export const RUN_STATUSES = ['pending', 'running', 'completed', 'error'] as const;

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

export interface Run {
  id: string;
  status: RunStatus;
  liveness: Liveness | null;
  createdAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  costCents: number;
  inputTokens: number;
  outputTokens: number;
  modelId: string | null;
  /** The version of the agent that it ran with. */
  version: number | null;
  prefixHash: string | null;
  error: string | null;
}

/** The run's totals so far, and never an increment. */
export interface RunReport {
  status: RunStatus;
  liveness?: Liveness;
  startedAt?: string;
  costCents?: number;
  inputTokens?: number;
  outputTokens?: number;
  modelId?: string;
  version?: number;
  prefixHash?: string;
  error?: string | null;
}

const STAGE: Record<RunStatus, number> = { pending: 0, running: 1, completed: 2, error: 2 };

const LIVENESS_ON_ENTERING: Record<RunStatus, Liveness | null> = {
  pending: null,
  running: 'alive',
  completed: 'completed',
  error: 'failed',
};

export function isFinished({ status }: Pick<Run, 'status'>): boolean {
  return status === 'completed' || status === 'error';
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
    inputTokens: 0,
    outputTokens: 0,
    modelId: null,
    version: null,
    prefixHash: null,
    error: null,
  };
}

/** Totals only rise and a run only moves on, so reports may come in any order, and any number of times. */
export function withReport(run: Run, report: RunReport, now: Date): Run {
  const totals = {
    costCents: Math.max(run.costCents, toCents(toMicroCents(report.costCents ?? 0))),
    inputTokens: Math.max(run.inputTokens, report.inputTokens ?? 0),
    outputTokens: Math.max(run.outputTokens, report.outputTokens ?? 0),
  };
  const facts = {
    modelId: run.modelId ?? report.modelId ?? null,
    version: run.version ?? report.version ?? null,
    prefixHash: run.prefixHash ?? report.prefixHash ?? null,
  };
  const counted = { ...run, ...totals, ...facts };
  const movesOn = STAGE[report.status] > STAGE[run.status];
  if (!movesOn && (report.status !== run.status || isBehind(report, run))) return counted;

  return {
    ...counted,
    status: report.status,
    liveness: report.liveness ?? (movesOn ? LIVENESS_ON_ENTERING[report.status] : run.liveness),
    startedAt: run.startedAt ?? (report.status === 'pending' ? null : startOf(report, now)),
    finishedAt: run.finishedAt ?? (isFinished(report) ? now.toISOString() : null),
    // Routing may pick another model from one turn to the next.
    modelId: report.modelId ?? run.modelId,
    error: report.error ?? run.error,
  };
}

/** A lower total shows that a report was sent before one that has been counted. */
function isBehind(report: RunReport, run: Run): boolean {
  const {
    costCents = run.costCents,
    inputTokens = run.inputTokens,
    outputTokens = run.outputTokens,
  } = report;
  return (
    toMicroCents(costCents) < toMicroCents(run.costCents) ||
    inputTokens < run.inputTokens ||
    outputTokens < run.outputTokens
  );
}

/** A start in the future counts as now, or that run would stay the latest until then. */
function startOf({ startedAt }: RunReport, now: Date): string {
  return new Date(
    Math.min(startedAt === undefined ? Infinity : Date.parse(startedAt), now.getTime()),
  ).toISOString();
}
