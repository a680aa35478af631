import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconChartBar } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { AgentLink } from '../agents/agent-link';
import { AgentFilter } from '../agents/agent-select';
import { useFullList, type QueryResult } from '../api/queries';
import { QueryTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { SelectFilter } from '../ui/filters';
import { compact, DAY_MS, money, roughMoney, sum } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { PageHeader } from '../ui/page-header';
import { Panel } from '../ui/panel';
import { Tile, Tiles } from '../ui/tiles';
import { useNow } from '../ui/time';
import { useChoice, useParam } from '../ui/url-state';
import { DailyChart } from './daily-chart';
import { Meter } from './spend-meter';

type Spend = Schemas['Spend'];

const PERIODS = { week: 'Last 7 days', month: 'This month', quarter: 'Last 90 days' };

export function SpendPage(): ReactNode {
  const [span] = useChoice('span', PERIODS);
  const [agentId] = useParam('agent');
  const now = useNow();
  const length = span ? { week: 7, month: new Date(now).getUTCDate(), quarter: 90 }[span] : 30;
  const days = Array.from({ length }, (_, at) => new Date(now - (length - 1 - at) * DAY_MS).toISOString().slice(0, 10));

  const range = { from: days[0], to: days.at(-1), agentId };
  const byDay = useFullList('listSpend', { ...range, groupBy: ['day'] });
  const byAgent = useFullList('listSpend', { ...range, groupBy: ['agent'] });
  const byModel = useFullList('listSpend', { ...range, groupBy: ['model'] });
  return (
    <>
      <PageHeader title="Spend" about="What runs have cost, by UTC day.">
        <AgentFilter param="agent" />
        <SelectFilter param="span" label="Period" any="Last 30 days" choices={PERIODS} />
      </PageHeader>
      <Loaded from={byDay} empty={<Empty icon={IconChartBar} title="Nothing was spent in this period" />}>
        {(spend) => {
          const total = sum(spend.map(({ spentCents }) => spentCents));
          return (
            <>
              <Tiles>
                <Tile label="Total" value={money(total)} />
                <Tile label="Daily average" value={roughMoney(total / length)} />
                <Tile label="Input tokens" value={compact(sum(spend.map(({ inputTokens }) => inputTokens)))} />
                <Tile label="Output tokens" value={compact(sum(spend.map(({ outputTokens }) => outputTokens)))} />
                {spend.some(({ unpricedTokens }) => unpricedTokens > 0) && (
                  <Tile
                    label="Unpriced tokens"
                    value={compact(sum(spend.map(({ unpricedTokens }) => unpricedTokens)))}
                  />
                )}
              </Tiles>
              <Panel title="By day">
                <DailyChart
                  days={days.map((day) => ({
                    day,
                    cents: spend.find((each) => each.day === day)?.spentCents ?? 0,
                  }))}
                />
              </Panel>
              <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
                <Ranking
                  of="Agent"
                  from={byAgent}
                  nameOf={({ agentId }) =>
                    agentId ? <AgentLink id={agentId} /> : <Text c="dimmed">Private agents of others</Text>
                  }
                />
                <Ranking
                  of="Model"
                  from={byModel}
                  nameOf={({ modelId }) => modelId ?? <Text c="dimmed">Not reported, or private</Text>}
                />
              </SimpleGrid>
            </>
          );
        }}
      </Loaded>
    </>
  );
}

interface RankingProps {
  of: string;
  from: QueryResult<Spend[]>;
  nameOf: (spend: Spend) => ReactNode;
}

function Ranking({ of, from: { data, error, refetch }, nameOf }: RankingProps): ReactNode {
  const rows = data?.toSorted((a, b) => b.spentCents - a.spentCents);
  const most = rows?.[0]?.spentCents || 1;
  return (
    <Stack>
      <QueryTable
        label={`Spend by ${of.toLowerCase()}`}
        from={{ data: rows, error, refetch }}
        step={10}
        keyOf={(_, rank) => rank}
        columns={[
          {
            header: of,
            cell: (spend) => (
              <Stack gap={4}>
                <div>{nameOf(spend)}</div>
                <Meter share={spend.spentCents / most} />
              </Stack>
            ),
          },
          {
            header: 'Tokens',
            cell: (spend) => compact(spend.inputTokens + spend.outputTokens),
            align: 'end',
            width: 90,
          },
          { header: 'Spend', cell: ({ spentCents }) => money(spentCents), align: 'end', width: 110 },
        ]}
      />
    </Stack>
  );
}
