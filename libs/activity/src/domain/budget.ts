import type { Agent, BudgetStanding } from '@muster/agents';
import type { Month } from '@muster/kernel';
import { spentIn, type Activity } from './activity';
import type { ActivityEvent, BudgetTerms } from './events';
import { toCents, toMicroCents, type MicroCents } from './money';

const WARNING_PERCENT = 80n;

export interface Budget extends BudgetStanding {
  hardStopped: boolean;
}

export function termsOf({ definition, budgetVersion }: Agent): BudgetTerms {
  return { capCents: definition.monthlyBudgetCents, agentVersion: budgetVersion };
}

export function budgetOf(activity: Activity, known: BudgetTerms, month: Month): Budget {
  return standingAt(spentIn(activity, month), inForce(activity, known), month);
}

/**
 * Brings the record into line with the spend, `added` included, and the cap. The cap is copied into this
 * stream, so that a change of cap and a report that race are put in an order, and each sees the other.
 */
export function settleBudget(
  activity: Activity,
  known: BudgetTerms,
  month: Month,
  added: MicroCents = 0n,
): ActivityEvent[] {
  const terms = inForce(activity, known);
  const events: ActivityEvent[] =
    terms === activity.terms ? [] : [{ type: 'BudgetTermsApplied', data: terms }];
  // A process whose clock is a moment behind must not reopen the month that another has closed.
  if (month < activity.budgetMonth) return events;

  const spent = spentIn(activity, month) + added;
  const { hardStopped, ...data } = standingAt(spent, terms, month);
  const isOnRecord = activity.stoppedIn === month;
  if (activity.stoppedIn !== null && !(isOnRecord && hardStopped))
    events.push({ type: 'BudgetStopLifted', data });
  if (activity.warnedIn !== month && reaches(spent, terms, WARNING_PERCENT))
    events.push({ type: 'BudgetWarningRaised', data });
  if (hardStopped && !isOnRecord) events.push({ type: 'BudgetHardStopped', data });
  return events;
}

function inForce({ terms }: Activity, known: BudgetTerms): BudgetTerms {
  const isNews =
    known.agentVersion > terms.agentVersion ||
    (known.agentVersion === terms.agentVersion && known.capCents !== terms.capCents);
  return isNews ? known : terms;
}

function standingAt(spent: MicroCents, terms: BudgetTerms, month: Month): Budget {
  return {
    month,
    spentCents: toCents(spent),
    capCents: terms.capCents,
    hardStopped: reaches(spent, terms, 100n),
  };
}

function reaches(spent: MicroCents, { capCents }: BudgetTerms, percent: bigint): boolean {
  return capCents > 0 && spent * 100n >= toMicroCents(capCents) * percent;
}
