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
  const { data, error } = useFullList('listBudgetPolicies', { asOf });
  return (
    <Anchor component={Link} to={policyPath(id)} underline="always">
      {data || error ? (data?.find((each) => each.id === id)?.name ?? 'Unnamed policy') : '…'}
    </Anchor>
  );
}
