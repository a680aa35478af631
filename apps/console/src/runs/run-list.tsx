import { Anchor, Group } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { AgentLink, agentPath } from '../agents/agent-link';
import { LIVE_STATES } from '../agents/states';
import { usePages } from '../api/reads';
import { DataTable } from '../ui/data-table';
import { Empty, NoMatch } from '../ui/empty';
import { ChoiceFilter } from '../ui/filters';
import { compact, duration, money } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Status } from '../ui/status';
import { None, Time } from '../ui/time';
import { useChoice } from '../ui/url-state';

type Run = Schemas['RunView'];

const STATUSES = { pending: 'Queued', running: 'Running', completed: 'Completed', error: 'Ended in error' };

export function RunLink({ agentId, runId, label }: Schemas['RunRef'] & { label?: string | null }): ReactNode {
  return (
    <Anchor
      component={Link}
      to={agentPath(agentId, 'runs', runId)}
      title={label ?? runId}
      truncate
      display="block"
      maw={label ? undefined : 120}
    >
      {label ?? runId}
    </Anchor>
  );
}

/** The runs of one agent, or of all. */
export function RunList({ agentId, filters }: { agentId?: string; filters?: ReactNode }): ReactNode {
  const [status] = useChoice('status', STATUSES);
  const ofOne = usePages('listAgentRuns', { id: agentId ?? '', status }, { enabled: !!agentId });
  const ofAll = usePages('listRuns', { status }, { enabled: !agentId });
  const none = (
    <Empty icon={IconPlayerPlay} title="No runs yet">
      They appear here as soon as a runtime dispatches or reports one.
    </Empty>
  );
  return (
    <>
      <Group gap="xs">
        {filters}
        <ChoiceFilter param="status" label="Status" any="Any status" choices={STATUSES} />
      </Group>
      <Loaded from={agentId ? ofOne : ofAll} empty={status ? <NoMatch /> : none}>
        {(rows) => (
          <DataTable<Run>
            label="Runs"
            rows={rows}
            keyOf={(run) => `${run.agentId}/${run.id}`}
            columns={[
              { header: 'Run', cell: (run) => <RunLink {...run} runId={run.id} /> },
              ...(agentId ? [] : [{ header: 'Agent', cell: (run: Run) => <AgentLink id={run.agentId} /> }]),
              { header: 'State', cell: ({ liveState }) => <Status {...LIVE_STATES[liveState]} /> },
              { header: 'Model', cell: ({ modelId }) => modelId ?? <None />, width: 110 },
              { header: 'Tokens', cell: (run) => compact(run.inputTokens + run.outputTokens), align: 'end' },
              { header: 'Cost', cell: ({ costCents }) => money(costCents), align: 'end' },
              {
                header: 'Took',
                cell: ({ startedAt, finishedAt }) =>
                  startedAt && finishedAt ? duration(startedAt, finishedAt) : <None />,
                align: 'end',
              },
              { header: 'Created', cell: ({ createdAt }) => <Time at={createdAt} />, align: 'end' },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
