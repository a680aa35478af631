import { monthOf, sameJson } from '@muster/kernel';
import type { Activity } from './activity';
import { settleBudget } from './budget';
import type { ActivityEvent, BudgetTerms } from './events';
import { toCents, toMicroCents } from './money';
import { newRun, withReport, type Run, type RunReport } from './run';

export interface Reporting {
  runId: string;
  /** The run as it is on record, if it is. */
  known: Run | undefined;
  report: RunReport;
  terms: BudgetTerms;
  now: Date;
}

/** The cost and the stop that it causes are decided together, so they share one append. */
export function reportRun(
  activity: Activity,
  { runId, known, report, terms, now }: Reporting,
): ActivityEvent[] {
  const month = monthOf(now);
  const run = withReport(known ?? newRun(runId, now), report, now);
  if (sameJson(run, known)) return settleBudget(activity, terms, month);

  const added = toMicroCents(run.costCents) - toMicroCents(known?.costCents ?? 0);
  return [
    { type: 'RunLogged', data: { run, addedCostCents: toCents(added), month } },
    ...settleBudget(activity, terms, month, added),
  ];
}
