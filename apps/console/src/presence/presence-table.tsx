import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { AgentCard } from '../agents/agent-link';
import { AgentState, PauseButton } from '../agents/states';
import type { PagedResult } from '../api/queries';
import { MonthlySpend } from '../budgets/monthly-spend';
import { useCan } from '../session/session';
import { QueryTable } from '../ui/data-table';
import { Time } from '../ui/time';

type Presence = Schemas['Presence'];

export function PresenceTable({ from, empty }: { from: PagedResult<Presence>; empty: ReactNode }): ReactNode {
  const canWrite = useCan('agents:write');
  // An agent whose state changed between two requests is on both pages.
  const data = from.data && [...new Map(from.data.map((agent) => [agent.agentId, agent])).values()];
  return (
    <QueryTable<Presence>
      label="Presence"
      from={{ ...from, data }}
      empty={empty}
      keyOf={({ agentId }) => agentId}
      columns={[
        { header: 'Agent', cell: (agent) => <AgentCard id={agent.agentId} {...agent} /> },
        { header: 'State', cell: (agent) => <AgentState agent={agent} /> },
        { header: 'Capacity', cell: (agent) => <Capacity {...agent} /> },
        { header: 'Spend this month', cell: (agent) => <MonthlySpend {...agent} />, width: 240 },
        { header: 'Last activity', cell: ({ lastActivityAt }) => <Time at={lastActivityAt} />, align: 'end' },
        ...(canWrite ? [{ cell: (agent: Presence) => <PauseButton id={agent.agentId} {...agent} /> }] : []),
      ]}
    />
  );
}

function Capacity({ runningCount, capacity, queuedCount }: Presence): ReactNode {
  return (
    <Text c={runningCount + queuedCount === 0 ? 'dimmed' : undefined}>
      {runningCount} of {capacity}
      {queuedCount > 0 && <Text span size="xs" c="dimmed">{` + ${queuedCount} queued`}</Text>}
    </Text>
  );
}
