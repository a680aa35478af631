import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { SpendMeter } from '../spend/spend-meter';
import { money } from '../ui/format';
import { PolicyLink } from './policy-link';

/** Measures an agent against the cap that will stop it first, which may be its pool's. */
export function MonthlySpend({ spentCents, tightestCap: cap, budgetPolicyId }: Schemas['Presence']): ReactNode {
  return (
    <>
      <SpendMeter spentCents={cap?.spentCents ?? spentCents} capCents={cap?.capCents ?? 0} />
      {budgetPolicyId && cap && cap.setBy !== 'agent' && (
        <Text size="xs" c="dimmed" mt={2}>
          {cap.setBy === 'pool' ? 'The pool ' : 'The policy '}
          <PolicyLink id={budgetPolicyId} />
          {cap.setBy === 'pool' && `; its own part is ${money(spentCents)}`}
        </Text>
      )}
    </>
  );
}
