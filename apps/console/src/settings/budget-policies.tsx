import type { Schemas } from '@muster/client';
import { IconCoins } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { PolicyLink } from '../budgets/policy-link';
import { FieldGrid, SelectField, SwitchField, TextField } from '../forms/fields';
import { NumberField } from '../forms/number-fields';
import { useSession } from '../session/session';
import { CapFields } from '../spend/cap-fields';
import type { Column } from '../ui/data-table';
import { cap } from '../ui/format';
import { SettingsList } from './settings-list';

export const POLICY_SCOPES = { agent: 'Each agent has the cap', pooled: 'Its agents share the cap' };

export const POLICY_COLUMNS: Column<Schemas['BudgetPolicy']>[] = [
  { header: 'Policy', cell: ({ id }) => <PolicyLink id={id} /> },
  { header: 'Monthly cap', cell: ({ monthlyBudgetCents }) => cap(monthlyBudgetCents) },
  { header: 'Daily cap', cell: ({ dailyBudgetCents }) => cap(dailyBudgetCents) },
  { header: 'For a run', cell: ({ runBudgetCents }) => cap(runBudgetCents) },
  { header: 'Scope', cell: ({ scope }) => POLICY_SCOPES[scope] },
  { header: 'Warns at', cell: ({ softThresholdPercent }) => `${softThresholdPercent}%` },
  { header: 'At the cap', cell: ({ hardStopEnabled }) => (hardStopEnabled ? 'Stops' : 'Only warns') },
];

export function BudgetPolicies(): ReactNode {
  const { api } = useSession();
  return (
    <SettingsList<Schemas['BudgetPolicy'], Schemas['BudgetPolicyFields']>
      title="Budget policies"
      about="Caps that several agents use, each by itself or as a pool."
      noun="policy"
      icon={IconCoins}
      from={useFullList('listBudgetPolicies', {})}
      idOf={({ id }) => id}
      nameOf={({ name }) => name ?? 'the unnamed policy'}
      columns={POLICY_COLUMNS}
      valuesOf={(policy) =>
        policy ?? {
          monthlyBudgetCents: 10_000,
          dailyBudgetCents: 0,
          runBudgetCents: 0,
          softThresholdPercent: 80,
          hardStopEnabled: true,
          scope: 'agent',
        }
      }
      save={(body, policy, options) =>
        policy ? api.putBudgetPolicy({ policyId: policy.id, body }, options) : api.createBudgetPolicy({ body })
      }
      remove={({ id }) => api.deleteBudgetPolicy({ policyId: id })}
      usersOf={({ id }) => ({ budgetPolicyId: id })}
      removeWarning="A policy can be removed only while no agent uses it."
    >
      <FieldGrid>
        <TextField path="name" label="Name" blank="null" data-autofocus />
        <SelectField path="scope" label="Scope" choices={POLICY_SCOPES} />
        <CapFields isMonthRequired />
        <NumberField path="softThresholdPercent" label="Warn at this percentage" />
      </FieldGrid>
      <SwitchField path="hardStopEnabled" label="Stop agents at the cap" />
    </SettingsList>
  );
}
