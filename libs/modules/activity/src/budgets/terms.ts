import type { Agent, BudgetCaps } from '@muster/agents';
import type { BudgetPolicy } from '@muster/catalogue';
import { sameJson } from '@muster/json';
import type { Activity } from '../activity';
import type { BudgetTerms } from './budget.events';

export const NO_TERMS: BudgetTerms = {
  own: { monthlyBudgetCents: 0, dailyBudgetCents: 0, runBudgetCents: 0 },
  agentVersion: 1,
};

export function budgetTermsOf({ definition, budgetVersion }: Agent, policy: BudgetPolicy | undefined): BudgetTerms {
  const own = capsOf(definition);
  if (!policy) return { own, agentVersion: budgetVersion };
  const { id, version, softThresholdPercent, hardStopEnabled, scope } = policy;
  return {
    own,
    agentVersion: budgetVersion,
    policy: { id, version, softThresholdPercent, hardStopEnabled, scope, ...capsOf(policy) },
  };
}

/** The newer of the caller's terms and the stored ones. */
export function termsInForce({ terms }: Pick<Activity, 'terms'>, known: BudgetTerms): BudgetTerms {
  const lead = known.agentVersion - terms.agentVersion || (known.policy?.version ?? 0) - (terms.policy?.version ?? 0);
  return lead > 0 || (lead === 0 && !sameJson(known.own, terms.own)) ? known : terms;
}

export function poolIdOf({ policy }: BudgetTerms): string | undefined {
  return policy?.scope === 'pooled' ? policy.id : undefined;
}

function capsOf({ monthlyBudgetCents, dailyBudgetCents, runBudgetCents }: BudgetCaps): BudgetCaps {
  return { monthlyBudgetCents, dailyBudgetCents, runBudgetCents };
}
