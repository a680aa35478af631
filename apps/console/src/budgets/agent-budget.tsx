import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { useApiQuery, usePagedList } from '../api/queries';
import { RunLink } from '../runs/run-link';
import { DataTable, QueryTable } from '../ui/data-table';
import { dateAndTime, money } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Heading, Panel } from '../ui/panel';
import { TwoLines } from '../ui/text';
import { None } from '../ui/time';
import { BurnDown, DailyBurnDown, isWarningOnly } from './burn-down';
import { PolicyLink } from './policy-link';

type Cap = Schemas['CapStatus'];

const PERIODS = { month: 'This month', day: 'Today (UTC)', run: 'Each run, with its children' };

export function AgentBudget({ id }: { id: string }): ReactNode {
  return (
    <Loaded from={useApiQuery('getBudget', { id })}>
      {(budget) => (
        <>
          <ThisMonth id={id} budget={budget} />
          {budget.caps.length > 0 && <Caps budget={budget} />}
          <Holds id={id} />
        </>
      )}
    </Loaded>
  );
}

function ThisMonth({ id, budget }: { id: string; budget: Schemas['Budget'] }): ReactNode {
  const { spentCents, capCents, ownSpentCents = spentCents, policyId = '', hardStopped, caps } = budget;
  const isPool =
    capCents > 0 &&
    (ownSpentCents !== spentCents ||
      caps.some((cap) => cap.setBy === 'pool' && cap.period === 'month' && cap.capCents === capCents));
  const onlyWarns = isWarningOnly(budget);
  const about = isPool ? (
    <>
      The spend of the whole pool <PolicyLink id={policyId} />, of which this agent spent {money(ownSpentCents)}.
    </>
  ) : (
    onlyWarns && (
      <>
        Measured against the policy <PolicyLink id={policyId} />, which only warns.
      </>
    )
  );
  return (
    <Panel title="This month" about={about}>
      {hardStopped && (
        <Notice tone="warn">
          {isPool ? 'Its pool has' : 'It has'} reached the cap, so it is stopped. Raising that cap lifts the stop.
        </Notice>
      )}
      {isPool ? (
        <BurnDown spentCents={spentCents} capCents={capCents} onlyWarns={onlyWarns} />
      ) : (
        <DailyBurnDown agentId={id} capCents={capCents} onlyWarns={onlyWarns} />
      )}
    </Panel>
  );
}

function Caps({ budget: { caps, policyId = '' } }: { budget: Schemas['Budget'] }): ReactNode {
  const setter = ({ setBy }: Cap): ReactNode =>
    setBy === 'agent' ? (
      'Its own cap'
    ) : (
      <>
        {setBy === 'pool' ? 'Shared in the pool ' : 'From the policy '}
        <PolicyLink id={policyId} />
      </>
    );
  const used = (field: 'spentCents' | 'heldCents' | 'leftCents') => (cap: Cap) =>
    cap.period === 'run' ? <None /> : money(cap[field]);
  return (
    <>
      <Heading title="Caps" about="A model call must fit under every one." />
      <DataTable
        label="Caps"
        rows={caps}
        keyOf={({ period, setBy }) => `${period} ${setBy}`}
        columns={[
          { header: 'Period', cell: (cap) => <TwoLines below={setter(cap)}>{PERIODS[cap.period]}</TwoLines> },
          { header: 'Cap', cell: ({ capCents }) => money(capCents), align: 'end' },
          { header: 'Spent', cell: used('spentCents'), align: 'end' },
          { header: 'Held', cell: used('heldCents'), align: 'end' },
          { header: 'Left', cell: used('leftCents'), align: 'end' },
        ]}
      />
    </>
  );
}

function Holds({ id }: { id: string }): ReactNode {
  return (
    <>
      <Heading title="Holds" about="Money that is reserved for model calls under way." />
      <QueryTable<Schemas['GrantedHold']>
        label="Holds"
        from={usePagedList('listHolds', { id })}
        empty={<Text c="dimmed">Nothing is held now.</Text>}
        keyOf={(hold) => hold.id}
        columns={[
          { header: 'Run', cell: (hold) => <RunLink {...hold} /> },
          { header: 'Held', cell: ({ cents }) => money(cents), align: 'end' },
          { header: 'Expires', cell: ({ expiresAt }) => dateAndTime(expiresAt), align: 'end' },
        ]}
      />
    </>
  );
}
