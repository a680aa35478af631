import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useFullList } from '../api/queries';
import { useAsOf } from '../past/as-of';

export function policyPath(id: string): string {
  return `/budgets?${new URLSearchParams({ policy: id }).toString()}`;
}

export function PolicyLink({ id }: { id: string }): ReactNode {
  const [asOf] = useAsOf();
  const policy = useFullList('listBudgetPolicies', { asOf }).data?.find((each) => each.id === id);
  return (
    <Anchor component={Link} to={policyPath(id)} underline="always">
      {policy?.name ?? 'Unnamed policy'}
    </Anchor>
  );
}
