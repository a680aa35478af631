import { Group, Text, TextInput } from '@mantine/core';
import type { Input, Schemas } from '@muster/client';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { AgentLink } from '../agents/agent-link';
import { AgentFilter } from '../agents/agent-select';
import { RunState } from '../agents/states';
import { usePagedList } from '../api/queries';
import { QueryTable } from '../ui/data-table';
import { Empty, NoMatch } from '../ui/empty';
import { PeriodFilter, SearchBox, SelectFilter } from '../ui/filters';
import { compact, duration, money } from '../ui/format';
import { PageHeader } from '../ui/page-header';
import { None, Time } from '../ui/time';
import { useChoice, useParam } from '../ui/url-state';
import { RunLink } from './run-link';

export function RunsPage(): ReactNode {
  const [agentId] = useParam('agent');
  return (
    <>
      <PageHeader title="Runs" about="The work that runtimes have dispatched and reported, newest first." />
      <RunList agentId={agentId} filters={<AgentFilter param="agent" showsLabel />} />
    </>
  );
}

type Run = Schemas['RunView'];

/** The same words as the list's State column has. */
const STATES = {
  queued: 'Queued',
  running: 'Running',
  stuck: 'Running, but stuck',
  succeeded: 'Succeeded',
  blocked: 'Blocked',
  failed: 'Failed',
  idle: 'Cancelled',
};

function useRunFilter(): Input<'listRuns'> {
  const { q, from, to, version }: Partial<Record<string, string>> = Object.fromEntries(useSearchParams()[0]);
  const [state] = useChoice('state', STATES);
  return {
    q: q?.trim() || undefined,
    from,
    to,
    version: Number(version) || undefined,
    // Someone who searches also wants the child runs that the list has put away.
    includeArchived: q ? true : undefined,
    ...(state === 'stuck' ? { status: 'running', liveness: ['looping', 'stalled', 'blocked'] } : { liveState: state }),
  };
}

export function RunList({ agentId, filters }: { agentId?: string; filters?: ReactNode }): ReactNode {
  const filter = useRunFilter();
  const ofOne = usePagedList('listAgentRuns', { id: agentId ?? '', ...filter }, { enabled: !!agentId });
  const ofAll = usePagedList('listRuns', filter, { enabled: !agentId });
  const none = (
    <Empty icon={IconPlayerPlay} title="No runs yet">
      They appear here as soon as a runtime dispatches or reports one.
    </Empty>
  );
  return (
    <>
      <Group gap="xs" align="end">
        <SearchBox label="Search ids and errors" />
        {filters}
        <SelectFilter param="state" label="State" any="Any state" choices={STATES} showsLabel />
        <VersionFilter />
        <PeriodFilter />
      </Group>
      <QueryTable<Run>
        label="Runs"
        from={agentId ? ofOne : ofAll}
        empty={Object.values(filter).some(Boolean) ? <NoMatch /> : none}
        keyOf={(run) => `${run.agentId}/${run.id}`}
        columns={[
          { header: 'Run', cell: (run) => <RunCell {...run} /> },
          ...(agentId ? [] : [{ header: 'Agent', cell: (run: Run) => <AgentLink id={run.agentId} /> }]),
          { header: 'State', cell: (run) => <RunState {...run} /> },
          {
            header: 'Version',
            cell: ({ version, label }) => (version ? `${version}${label ? ` (${label})` : ''}` : <None />),
          },
          { header: 'Model', cell: ({ modelId }) => modelId ?? <None />, width: 110 },
          { header: 'Tokens', cell: (run) => compact(run.inputTokens + run.outputTokens), align: 'end' },
          { header: 'Cost', cell: ({ costCents }) => money(costCents), align: 'end' },
          {
            header: 'Took',
            cell: ({ startedAt, finishedAt }) =>
              startedAt && finishedAt ? duration(Date.parse(finishedAt) - Date.parse(startedAt)) : <None />,
            align: 'end',
          },
          { header: 'Created', cell: ({ createdAt }) => <Time at={createdAt} />, align: 'end' },
        ]}
      />
    </>
  );
}

function RunCell({ agentId, id, liveState, liveness, error }: Run): ReactNode {
  const isStuck = liveState === 'running' && ['looping', 'stalled', 'blocked'].includes(liveness ?? '');
  return (
    <>
      <div>
        <RunLink agentId={agentId} runId={id} />
      </div>
      <Text size="xs" c="dimmed" lineClamp={1}>
        {isStuck ? liveness : liveState === 'failed' && error?.slice(0, 200)}
      </Text>
    </>
  );
}

function VersionFilter(): ReactNode {
  const [version, setVersion] = useParam('version');
  return (
    <TextInput
      label="Version"
      inputMode="numeric"
      w={80}
      maxLength={9}
      defaultValue={version}
      onChange={({ target }) => setVersion(target.value.replace(/\D/g, ''))}
    />
  );
}
