import type { ReactNode } from 'react';
import { useAgentName } from '../agents/agent-names';
import { useFullList } from '../api/queries';
import { isObject } from '../forms/paths';
import { useAsOf } from '../past/as-of';
import { cap } from '../ui/format';
import { Change, type ChangeProps } from './change';
import { diffValues } from './side-by-side';

interface Props extends Omit<ChangeProps, 'hunks'> {
  field: string;
  before: unknown;
  after: unknown;
}

/** Shows both values as a person knows them: names for ids, and dollars for cents. */
export function ValueChange({ field, before, after, ...change }: Props): ReactNode {
  return <Change {...change} hunks={[diffValues(useReadable(field, before), useReadable(field, after))]} />;
}

function useReadable(field: string, value: unknown): unknown {
  const [asOf] = useAsOf();
  const agent = useAgentName(field === 'reportsTo' ? (value as string | null) : null);
  const policies = useFullList('listBudgetPolicies', { asOf }, { enabled: field === 'budgetPolicyId' }).data;
  const profiles = useFullList('listRuntimeProfiles', { asOf }, { enabled: field === 'runtimeProfileId' }).data;
  const named = { budgetPolicyId: policies, runtimeProfileId: profiles, reportsTo: agent ? [agent] : [] };
  if (Object.hasOwn(named, field))
    return named[field as keyof typeof named]?.find(({ id }) => id === value)?.name ?? value;
  if (/^(monthly|daily|run)BudgetCents$/.test(field) && typeof value === 'number') return cap(value);
  if (field.startsWith('sections.') && isObject(value)) return value.content;
  if (field.startsWith('ownSkills.') && isObject(value) && 'slug' in value)
    return [value.name, value.description, value.body].join('\n\n');
  return value;
}
