import { keysOf } from '@muster/json';
import { HOW_TO_PRICE, type Price } from '../prices/price';
import { countTokens, lacksCachedInput, type Tokens } from '../prices/tokens';
import type { Run } from './run';
import { accountsOf, isIgnoredTotal } from './run-cost';
import { MAX_ERROR_CHARS, MAX_TAGS, truncateError, type RunReport } from './run-report';

// These are warnings, because refusing a report would lose its cost.

export function isUnknownVersion(version: number | undefined, latestVersion: number): boolean {
  return version !== undefined && (version < 1 || version > latestVersion);
}

export function versionWarnings(version: number | undefined, latestVersion: number): string[] {
  return isUnknownVersion(version, latestVersion)
    ? [`The agent has no version ${version}: its latest is ${latestVersion}. The rest of the report was recorded.`]
    : [];
}

/** Says where the run differs from what was reported. */
export function reportWarnings(report: RunReport, run: Run, price?: Price): string[] {
  const { status, error } = report;
  const accounts = accountsOf(run);
  const warnings = tokenWarnings(report);
  if (error && truncateError(error) !== error)
    warnings.push(`Only the first ${MAX_ERROR_CHARS} characters of the error were recorded.`);
  if (run.endedByWatchdog && status === 'running')
    warnings.push('The run is past its deadline, and stays ended. Its cost was recorded.');
  if (run.labelRevision !== null && (report.version ?? run.version) !== run.version)
    warnings.push(`The run's label gave it version ${run.version ?? ''}, and it keeps that.`);
  if (isIgnoredTotal(accounts, report, price))
    warnings.push(
      `The reported totals were ignored: an admin corrected this run's cost, and ${accounts.ignoredFromCents ?? 0} cents or more is wrong.`,
    );
  if (countTokens(report) > 0 && run.unpricedTokens > 0)
    warnings.push(`${run.unpricedTokens} tokens have no known price. Report costCents, or ${HOW_TO_PRICE}.`);
  for (const field of ['tags', 'scores'] as const)
    if (keysOf(report[field] ?? {}).some((key) => !Object.hasOwn(run[field], key)))
      warnings.push(`A run has at most ${MAX_TAGS} ${field}. The rest were not recorded.`);
  return warnings;
}

export function tokenWarnings(tokens: Partial<Tokens>): string[] {
  return lacksCachedInput(tokens)
    ? ['inputTokens must include cachedInputTokens and cacheWriteTokens, but is less than their sum.']
    : [];
}
