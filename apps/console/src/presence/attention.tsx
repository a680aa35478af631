import { Anchor, Paper, SimpleGrid, Stack, Title } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconCircleX, IconCoinOff, IconInbox, IconRepeat } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { agentPath } from '../agents/agent-link';
import { useAgentName } from '../agents/agent-names';
import { useApiQuery } from '../api/queries';
import { policyPath } from '../budgets/policy-link';
import { useWaiting } from '../inbox/waiting';
import { money } from '../ui/format';
import { Status, type StatusProps } from '../ui/status';

const SHOWN = 3;

interface Group extends StatusProps {
  items: { key: string; to: string; text: ReactNode }[];
  /** Where the rest are listed, if there are any. */
  more: { to: string; text: string } | false;
}

/** What needs a person, each linked to its cause. The list below has a fixed order, in which these can be far down. */
export function Attention({ counts }: { counts: Schemas['PresenceCounts'] }): ReactNode {
  const groups = [useStops(counts.budgetStopped), useFailures(counts.failed), useStuckRuns(), useRequests()].filter(
    ({ items }) => items.length > 0,
  );
  if (groups.length === 0) return null;
  return (
    <Paper component="section" aria-label="Needs attention" p="md" data-live-list>
      <Title order={2} mb="xs">
        Needs attention
      </Title>
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }}>
        {groups.map(({ items, more, ...status }) => (
          <Stack key={status.label} role="group" aria-label={status.label} gap={6} align="start" miw={0}>
            <Status {...status} />
            {[...items, ...(more ? [{ key: '', ...more }] : [])].map(({ key, to, text }) => (
              <Anchor key={key} component={Link} to={to} maw="100%" lineClamp={2} py={2}>
                {text}
              </Anchor>
            ))}
          </Stack>
        ))}
      </SimpleGrid>
    </Paper>
  );
}

function useStops(total: number): Group {
  const page = useApiQuery('listPresence', { paused: 'budget', limit: SHOWN }).data;
  const items = page?.items.map(({ agentId, name, tightestCap: cap, budgetPolicyId }) => {
    const pool = cap?.setBy === 'pool' ? budgetPolicyId : null;
    const spent = cap ? `${money(cap.spentCents)} of ${money(cap.capCents)}` : 'its cap';
    return {
      key: agentId,
      to: pool ? policyPath(pool) : agentPath(agentId, 'budget'),
      text: `${name}${pool ? "'s pool" : ''} spent ${spent}`,
    };
  });
  const more = !!page?.nextCursor && { to: '/budgets', text: `All ${total}…` };
  return { label: 'Stopped by a budget', tone: 'bad', icon: IconCoinOff, items: items ?? [], more };
}

function useFailures(total: number): Group {
  const page = useApiQuery('listPresence', { liveState: 'failed', limit: SHOWN }).data;
  const items = page?.items.map(({ agentId, name, latestRunId }) => ({
    key: agentId,
    to: agentPath(agentId, 'runs', ...(latestRunId ? [latestRunId] : [])),
    text: `${name}'s last run failed`,
  }));
  const more = !!page?.nextCursor && { to: '?state=failed', text: `All ${total}…` };
  return { label: 'Failures', tone: 'bad', icon: IconCircleX, items: items ?? [], more };
}

function useStuckRuns(): Group {
  const page = useApiQuery('listRuns', {
    status: 'running',
    liveness: ['looping', 'stalled', 'blocked'],
    limit: SHOWN,
  }).data;
  const items = page?.items.map((run) => ({
    key: `${run.agentId}/${run.id}`,
    to: agentPath(run.agentId, 'runs', run.id),
    text: <StuckRun {...run} />,
  }));
  const more = !!page?.nextCursor && { to: '/runs?state=stuck', text: 'All of them…' };
  return { label: 'Stuck runs', tone: 'warn', icon: IconRepeat, items: items ?? [], more };
}

function StuckRun({ agentId, liveness }: Schemas['RunView']): ReactNode {
  return `A run of ${useAgentName(agentId)?.name ?? '…'} is ${liveness ?? ''}`;
}

function useRequests(): Group {
  const { items, hasMore } = useWaiting();
  const more = items.length > SHOWN && { to: '/inbox', text: `All ${items.length}${hasMore ? '+' : ''}…` };
  return { label: 'Waiting for a decision', tone: 'info', icon: IconInbox, items: items.slice(0, SHOWN), more };
}
