import { Button, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useApiQuery, useFullList, usePagedList } from '../api/queries';
import { PresenceTable } from '../presence/presence-table';
import { useCan } from '../session/session';
import { POLICY_SCOPES } from '../settings/budget-policies';
import { cap } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Heading, Panel } from '../ui/panel';
import { DescriptionList } from '../ui/text';
import { BurnDown, isWarningOnly } from './burn-down';

export function PolicyBudget({ id }: { id: string }): ReactNode {
  const policy = useFullList('listBudgetPolicies', {});
  const agents = usePagedList('listPresence', { budgetPolicyId: id, includeArchived: true });
  return (
    <Loaded from={policy}>
      {(all) => {
        const found = all.find((each) => each.id === id);
        if (!found) return <Text c="dimmed">There is no such policy now.</Text>;
        return (
          <>
            <Terms policy={found} memberId={agents.data?.[0]?.agentId} />
            <Heading title="Its agents" />
            <PresenceTable from={agents} empty={<Text c="dimmed">No agent that you can see uses it.</Text>} />
          </>
        );
      }}
    </Loaded>
  );
}

/** The API tells a pool's spend only as a part of a member's budget. */
function Terms({ policy, memberId }: { policy: Schemas['BudgetPolicy']; memberId?: string }): ReactNode {
  const budget = useApiQuery(
    'getBudget',
    { id: memberId ?? '' },
    { enabled: !!memberId && policy.scope === 'pooled' },
  ).data;
  const onlyWarns = !!budget && isWarningOnly(budget);
  const pool = onlyWarns ? budget : budget?.caps.find(({ setBy, period }) => setBy === 'pool' && period === 'month');
  const edit = useCan('settings:write') && (
    <Button component={Link} to="/settings/budget-policies" variant="default" size="xs">
      Edit policies
    </Button>
  );
  return (
    <Panel title={policy.name ?? 'Unnamed policy'} about={POLICY_SCOPES[policy.scope]} action={edit}>
      <DescriptionList
        items={{
          'Monthly cap': cap(policy.monthlyBudgetCents),
          'Daily cap': cap(policy.dailyBudgetCents),
          'Cap for a run': cap(policy.runBudgetCents),
          'At the cap': policy.hardStopEnabled ? 'Stops' : 'Only warns',
        }}
      />
      {pool && <BurnDown spentCents={pool.spentCents} capCents={pool.capCents} onlyWarns={onlyWarns} />}
    </Panel>
  );
}
