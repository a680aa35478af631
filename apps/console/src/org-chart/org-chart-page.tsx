import { Button, Group, Paper, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useMemo, useState, type ReactNode } from 'react';
import { AgentCard } from '../agents/agent-link';
import { NoAgents } from '../agents/agents-page';
import { AgentState } from '../agents/states';
import { useApiQuery } from '../api/queries';
import { useAsOf } from '../past/as-of';
import { PastButton, TimeControl } from '../past/time-control';
import { NoMatch } from '../ui/empty';
import { SearchBox } from '../ui/filters';
import { count, matches, money, sum } from '../ui/format';
import { IconButton } from '../ui/icon-button';
import { Loaded } from '../ui/loaded';
import { PageHeader } from '../ui/page-header';
import { useParam } from '../ui/url-state';
import { useFolds } from './folds';
import classes from './org-chart.module.css';
import { buildTree, hasAbove, matchingNodes, visibleNodes } from './tree';

type Entry = Schemas['OrgChartEntry'];

const ROWS_AT_ONCE = 200;

export function OrgChartPage(): ReactNode {
  const [asOf] = useAsOf();
  const chart = useApiQuery('getOrgChart', { asOf }, { keepPrevious: true });
  return (
    <>
      <PageHeader title="Org chart" about="Who reports to whom, and how each team is doing.">
        <PastButton />
      </PageHeader>
      <TimeControl />
      <Loaded from={chart}>{({ items }) => (items.length === 0 ? <NoAgents /> : <Chart chart={items} />)}</Loaded>
    </>
  );
}

function Chart({ chart }: { chart: Entry[] }): ReactNode {
  const search = useParam('q')[0]?.trim();
  const { isOpen, toggle, openAll, closeAll } = useFolds(chart);
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const nodes = useMemo(() => buildTree(chart), [chart]);
  const isMatch = ({ name, title }: Entry): boolean => !!search && matches(search, name, title);
  const shown = search ? matchingNodes(nodes, isMatch, isOpen) : visibleNodes(nodes, isOpen);
  const canFold = (node: (typeof nodes)[number]): boolean =>
    !search || (!isMatch(node.agent) && hasAbove(node, isMatch));
  return (
    <>
      <Group gap="xs">
        <SearchBox label="Find an agent" />
        <Button variant="default" onClick={openAll}>
          Expand all
        </Button>
        <Button variant="default" onClick={closeAll}>
          Collapse all
        </Button>
        <Text c="dimmed" ml="auto">
          {Math.min(shown.length, limit).toLocaleString('en')} of {count(chart.length, 'agent')}
        </Text>
      </Group>
      {shown.length === 0 ? (
        <NoMatch />
      ) : (
        <Paper component="ul" aria-label="Org chart" className={classes.chart}>
          {shown.slice(0, limit).map((node) => {
            const { agent, index, descendants } = node;
            return (
              <li
                key={agent.agentId}
                aria-level={agent.depth + 1}
                data-found={isMatch(agent) || undefined}
                style={{ '--depth': agent.depth } as object}
              >
                <div className={classes.toggle}>
                  {descendants > 0 && canFold(node) && (
                    <IconButton
                      icon={isOpen(agent) ? IconChevronDown : IconChevronRight}
                      label={`Reports of ${agent.name}`}
                      aria-expanded={isOpen(agent)}
                      onClick={() => toggle(agent)}
                    />
                  )}
                </div>
                <div className={classes.agent}>
                  <AgentCard id={agent.agentId} {...agent} />
                  {descendants > 0 && <Team members={chart.slice(index + 1, index + 1 + descendants)} />}
                  <AgentState agent={agent} />
                </div>
              </li>
            );
          })}
        </Paper>
      )}
      {shown.length > limit && (
        <Button variant="default" mx="auto" onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
          Show more
        </Button>
      )}
    </>
  );
}

/** Summarises a manager's team, which may be collapsed. */
function Team({ members }: { members: Entry[] }): ReactNode {
  const states = ['running', 'blocked', 'failed'].flatMap((state) => {
    const { length } = members.filter(({ liveState }) => liveState === state);
    return length > 0 ? `${length} ${state}` : [];
  });
  const spent = sum(members.map(({ spentCents }) => spentCents));
  return (
    <Text size="xs" c="dimmed">
      {[`${members.length} below`, ...states, ...(spent > 0 ? [money(spent)] : [])].join(' · ')}
    </Text>
  );
}
