import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { AgentBudget } from '../budgets/agent-budget';
import { FieldGrid, SelectField } from '../forms/fields';
import { useAsOf } from '../past/as-of';
import { useCan } from '../session/session';
import { CapFields } from '../spend/cap-fields';
import { money } from '../ui/format';
import { Panel } from '../ui/panel';
import type { Agent } from './draft';

export function BudgetTab({ agent }: { agent: Agent }): ReactNode {
  const [asOf] = useAsOf();
  const policies = useFullList('listBudgetPolicies', { asOf }).data ?? [];

  return (
    <>
      <Panel
        title="Budget"
        about="An agent that reaches a monthly cap is paused until the cap rises or the month ends. Only an admin raises a cap."
      >
        <FieldGrid>
          <CapFields />
          <SelectField
            path="budgetPolicyId"
            label="Budget policy"
            blank="null"
            description="Its caps hold beside the agent's own. Only an admin changes this."
            disabled={!useCan('settings:write')}
            choices={Object.fromEntries(
              policies.map(({ id, name, monthlyBudgetCents: cents }) => [
                id,
                `${name ?? 'Unnamed'} (${cents > 0 ? `${money(cents)} a month` : 'no monthly cap'})`,
              ]),
            )}
          />
        </FieldGrid>
      </Panel>
      {!asOf && <AgentBudget id={agent.id} />}
    </>
  );
}
