import { maskCredentials } from '@muster/credentials';
import { keysOf, mapValues, omit, ownValue } from '@muster/json';
import { toMicroCents } from '../money';
import type { Price } from '../prices/price';
import { TOKEN_FIELDS, type Tokens } from '../prices/tokens';
import { isFinished, isPastDeadline, type Liveness, type Run, type RunStatus } from './run';
import { accountsOf, withReportedUsage } from './run-cost';

/** The run's totals so far, and never an increment. */
export interface RunReport extends Partial<Tokens> {
  status: RunStatus;
  liveness?: Liveness;
  startedAt?: string;
  costCents?: number;
  tags?: Record<string, string>;
  scores?: Record<string, number>;
  modelId?: string;
  version?: number;
  prefixHash?: string;
  /** What `version` renders to now. Muster adds it to a report that has no hash. */
  prefixHashOfVersion?: string;
  error?: string | null;
}

/** For tags, and for scores. */
export const MAX_TAGS = 20;

export const MAX_ERROR_CHARS = 10_000;

export function truncateError(error: string): string {
  if (error.length <= MAX_ERROR_CHARS) return error;
  return Array.from(error.slice(0, 2 * MAX_ERROR_CHARS))
    .slice(0, MAX_ERROR_CHARS)
    .join('');
}

/** Masks before it cuts, since the part of a key that is left would no longer be recognised. */
function storedError(error: string): string {
  return truncateError(maskCredentials(error.slice(0, 3 * MAX_ERROR_CHARS)));
}

const STAGE: Record<RunStatus, number> = { pending: 0, running: 1, completed: 2, error: 2 };

const LIVENESS_ON_ENTERING: Record<RunStatus, Liveness | null> = {
  pending: null,
  running: 'alive',
  completed: 'completed',
  error: 'failed',
};

/** Totals only rise and the status only advances, so reports can arrive in any order and repeatedly. */
export function withReport(known: Run, report: RunReport, now: Date, price?: Price): Run {
  const run = correctsWatchdog(known, report, now) ? reopened(known, report, now) : known;
  const counted = {
    ...withReportedUsage(run, report, price),
    ...promptOf(run, report),
    modelId: run.modelId ?? report.modelId ?? null,
    tags: report.tags ? withEntries(run.tags, mapValues(report.tags, maskCredentials)) : run.tags,
    scores: report.scores ? withEntries(run.scores, report.scores) : run.scores,
  };
  const movesOn = STAGE[report.status] > STAGE[run.status];
  if (run.cancelled) return counted;
  if (!movesOn && (report.status !== run.status || isBehind(report, run))) return counted;

  return {
    ...counted,
    status: report.status,
    liveness: report.liveness ?? (movesOn ? LIVENESS_ON_ENTERING[report.status] : run.liveness),
    startedAt: run.startedAt ?? (report.status === 'pending' ? null : startOf(report, now)),
    finishedAt: run.finishedAt ?? (isFinished(report) ? now.toISOString() : null),
    // Routing may pick another model from one turn to the next.
    modelId: report.modelId ?? run.modelId,
    error: typeof report.error === 'string' ? storedError(report.error) : run.error,
  };
}

/** New keys past the limit are left out, and so is one that is a credential, as a key cannot be masked. */
function withEntries<T>(entries: Record<string, T>, added: Record<string, T>): Record<string, T> {
  const room = MAX_TAGS - keysOf(entries).length;
  const newKeys = keysOf(added).filter((key) => ownValue(entries, key) === undefined);
  const leftOut = newKeys.filter((key, index) => index >= room || maskCredentials(key) !== key);
  return { ...entries, ...omit(added, leftOut) };
}

/** A child past its deadline can still report its result, but it cannot be running again. */
function correctsWatchdog(run: Run, report: RunReport, now: Date): boolean {
  return run.endedByWatchdog && (isFinished(report) || (report.status === 'running' && !isPastDeadline(run, now)));
}

function reopened(run: Run, report: RunReport, now: Date): Run {
  const startedAt = run.startedAt ?? startOf(report, now);
  return {
    ...run,
    status: 'running',
    liveness: 'alive',
    startedAt,
    finishedAt: null,
    error: null,
    endedByWatchdog: false,
  };
}

/** A started run keeps its first reported prompt. A pending run's can change, as the runner may have fetched another, unless a label chose it. */
function promptOf(
  run: Run,
  { version, prefixHash, prefixHashOfVersion }: RunReport,
): Pick<Run, 'version' | 'prefixHash'> {
  if (run.labelRevision !== null) return { version: run.version, prefixHash: run.prefixHash };
  const differs = (version ?? run.version) !== run.version || (prefixHash ?? run.prefixHash) !== run.prefixHash;
  const existing = run.status === 'pending' && run.prefixHash !== null && differs ? undefined : run;
  const ranWith = existing?.version ?? version ?? null;
  const inferred = ranWith === version ? prefixHashOfVersion : undefined;
  return { version: ranWith, prefixHash: existing?.prefixHash ?? prefixHash ?? inferred ?? null };
}

/** A lower total shows that a report was sent before one that has been counted. */
function isBehind(report: RunReport, run: Run): boolean {
  const { statedCents, reportedTokens } = accountsOf(run);
  return (
    toMicroCents(report.costCents ?? statedCents) < toMicroCents(statedCents) ||
    TOKEN_FIELDS.some((field) => (report[field] ?? Infinity) < reportedTokens[field])
  );
}

/** A future start time is clamped to now. Otherwise that run would stay the agent's latest until then. */
function startOf({ startedAt }: RunReport, now: Date): string {
  return new Date(Math.min(startedAt === undefined ? Infinity : Date.parse(startedAt), now.getTime())).toISOString();
}
