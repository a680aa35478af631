import { Anchor, Button, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { AgentLink } from '../agents/agent-link';
import { AgentFilter } from '../agents/agent-select';
import { useFullList, usePagedList } from '../api/queries';
import { PresenceTable } from '../presence/presence-table';
import { RunLink } from '../runs/run-link';
import { useCan } from '../session/session';
import { POLICY_COLUMNS } from '../settings/budget-policies';
import { MODEL_COLUMN, PRICE_COLUMN } from '../settings/models';
import { QueryTable } from '../ui/data-table';
import { money } from '../ui/format';
import { PageHeader } from '../ui/page-header';
import { Heading, Panel } from '../ui/panel';
import { Time } from '../ui/time';
import { useParam } from '../ui/url-state';
import { AgentBudget } from './agent-budget';
import { DailyBurnDown } from './burn-down';
import { PolicyBudget } from './policy-budget';

export function BudgetsPage(): ReactNode {
  const [[agentId], [policyId]] = [useParam('agent'), useParam('policy')];
  const canAudit = useCan('audit:read');
  return (
    <>
      <PageHeader title="Budgets" about="What may be spent, what is left, and where the month is heading.">
        <AgentFilter param="agent" />
      </PageHeader>
      {agentId ? <AgentBudget id={agentId} /> : policyId ? <PolicyBudget id={policyId} /> : <Overview />}
      {canAudit && (agentId ?? !policyId) && <Corrections agentId={agentId} />}
    </>
  );
}

const none = (text: string): ReactNode => <Text c="dimmed">{text}</Text>;

function Overview(): ReactNode {
  const canWrite = useCan('settings:write');
  const edit = (label: string, tab: string): ReactNode =>
    canWrite && (
      <Button component={Link} to={`/settings/${tab}`} variant="default" size="xs">
        {label}
      </Button>
    );
  return (
    <>
      <Panel title="This month" about="All agents together.">
        <DailyBurnDown capCents={0} />
      </Panel>
      <Heading title="Stopped by a budget" />
      <PresenceTable
        from={usePagedList('listPresence', { paused: 'budget', limit: 10 })}
        empty={none('No agent is stopped.')}
      />
      <Heading title="Policies" action={edit('Edit policies', 'budget-policies')} />
      <QueryTable
        label="Policies"
        from={useFullList('listBudgetPolicies', {})}
        empty={none('There are no policies.')}
        keyOf={({ id }) => id}
        columns={POLICY_COLUMNS}
      />
      <Heading
        title="Prices"
        about={
          <>
            They price tokens that are reported without a cost.{' '}
            <Anchor component={Link} to="/spend">
              Spend
            </Anchor>{' '}
            shows any that have no price.
          </>
        }
        action={edit('Edit prices', 'models')}
      />
      <QueryTable
        label="Prices"
        from={useFullList('listModels', {})}
        empty={none('Every model has its built-in price.')}
        keyOf={({ id }) => id}
        columns={[MODEL_COLUMN, PRICE_COLUMN]}
      />
    </>
  );
}

function Corrections({ agentId }: { agentId?: string }): ReactNode {
  const dataOf = ({ data }: Schemas['AuditEntry']): Schemas['RunCostCorrected'] => data as Schemas['RunCostCorrected'];
  return (
    <>
      <Heading title="Corrections" about="An admin corrects a run's cost on the run's page." />
      <QueryTable<Schemas['AuditEntry']>
        label="Corrections"
        from={usePagedList('listAudit', { agentId, type: ['RunCostCorrected'], limit: 10 })}
        empty={none('No cost has been corrected.')}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Run', cell: (entry) => <RunLink agentId={entry.agentId ?? ''} runId={dataOf(entry).runId} /> },
          { header: 'Agent', cell: (entry) => <AgentLink id={entry.agentId ?? ''} /> },
          {
            header: 'Cost',
            cell: (entry) => `${money(dataOf(entry).previousCostCents)} to ${money(dataOf(entry).costCents)}`,
          },
          { header: 'Why', cell: (entry) => `${entry.actor.name}: ${dataOf(entry).reason}` },
          { header: 'When', cell: ({ time }) => <Time at={time} />, align: 'end' },
        ]}
      />
    </>
  );
}
