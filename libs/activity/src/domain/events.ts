import type { BudgetStanding, BudgetStopEvent } from '@muster/agents';
import type { Month, StreamKind } from '@muster/kernel';
import type { Run } from './run';

export interface RunLogged {
  /** The whole run as it stands now. */
  run: Run;
  /** What this report added to the run's cost. */
  addedCostCents: number;
  /** The month in which that counts. */
  month: Month;
}

/** The cap that an agent's spend is held to. */
export interface BudgetTerms {
  /** 0 is unlimited. */
  capCents: number;
  /** The agent's version that set them. Terms never replace later ones. */
  agentVersion: number;
}

export type ActivityEvent =
  | { type: 'RunLogged'; data: RunLogged }
  | { type: 'BudgetTermsApplied'; data: BudgetTerms }
  | { type: 'BudgetWarningRaised'; data: BudgetStanding }
  | BudgetStopEvent;

const standing = ({ spentCents, capCents, month }: BudgetStanding): string =>
  `${spentCents} of ${capCents || 'unlimited'} cents spent in ${month}`;

export const ACTIVITY_EVENTS: StreamKind<unknown, ActivityEvent>['events'] = {
  RunLogged: {
    summary: ({ run, addedCostCents }) => `Run ${run.id} is ${run.status}; ${addedCostCents} cents added`,
  },
  BudgetTermsApplied: { summary: null },
  BudgetWarningRaised: { summary: (data) => `The budget is running out: ${standing(data)}` },
  BudgetHardStopped: { summary: (data) => `The budget stopped the agent: ${standing(data)}` },
  BudgetStopLifted: { summary: (data) => `The budget stop was lifted: ${standing(data)}` },
};
