import { Button, Code, Group } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconLock, IconPlus, IconRobot } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { usePagedList } from '../api/queries';
import { TextareaField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { useAsOf } from '../past/as-of';
import { PastButton, TimeControl } from '../past/time-control';
import { useCan, useSession } from '../session/session';
import { QueryTable } from '../ui/data-table';
import { DialogButton } from '../ui/dialog';
import { Empty, NoMatch } from '../ui/empty';
import { SearchBox, SelectFilter } from '../ui/filters';
import { PageHeader } from '../ui/page-header';
import { Status } from '../ui/status';
import { None, Time } from '../ui/time';
import { useChoice, useParam } from '../ui/url-state';
import { AgentCard, AgentLink, agentPath } from './agent-link';
import { BasicFields, useRoleChoices } from './basic-fields';
import { Lifecycle } from './states';

const STATUSES = { active: 'Active', paused: 'Paused', archived: 'Archived' };

export function AgentsPage(): ReactNode {
  const roles = useRoleChoices();
  const [q] = useParam('q');
  const [role] = useChoice<Schemas['AgentRole']>('role', roles);
  const [lifecycleStatus] = useChoice('status', STATUSES);
  const [asOf] = useAsOf();
  const agents = usePagedList('listAgents', { q: q?.trim() || undefined, role, lifecycleStatus, asOf });
  const canWrite = useCan('agents:write');
  return (
    <>
      <PageHeader title="Agents" about="The registry: what each agent is, and how it is set up.">
        <PastButton />
        {canWrite && (
          <DialogButton label="New agent" leftSection={<IconPlus size={16} />}>
            {(close) => <NewAgentDialog onClose={close} />}
          </DialogButton>
        )}
      </PageHeader>
      <TimeControl />
      <Group gap="xs">
        <SearchBox label="Search agents" />
        <SelectFilter param="role" label="Role" any="Any role" choices={roles} />
        <SelectFilter param="status" label="Status" any="Any status" choices={STATUSES} />
      </Group>
      <QueryTable
        label="Agents"
        from={agents}
        empty={(q ?? role ?? lifecycleStatus) ? <NoMatch /> : <NoAgents />}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Agent', cell: (agent) => <AgentCard {...agent} /> },
          {
            header: 'Status',
            cell: (agent) => (
              <Group gap={4}>
                <Lifecycle {...agent} />
                {agent.visibility === 'private' && <Status label="Private" tone="quiet" icon={IconLock} />}
              </Group>
            ),
          },
          { header: 'Role', cell: (agent) => (agent.role ? roles[agent.role] : <None />) },
          {
            header: 'Reports to',
            cell: ({ reportsTo }) => (reportsTo ? <AgentLink id={reportsTo} /> : <None />),
          },
          { header: 'Model', cell: ({ modelId }) => modelId ?? <None /> },
          { header: 'Version', cell: ({ version }) => version, align: 'end' },
          { header: 'Changed', cell: ({ updatedAt }) => <Time at={updatedAt} />, align: 'end' },
        ]}
      />
    </>
  );
}

export function NoAgents(): ReactNode {
  const { workspace } = useSession();
  const [asOf] = useAsOf();
  const canWrite = useCan('agents:write');
  if (asOf) return <Empty icon={IconRobot} title="There were no agents then" />;
  if (!canWrite)
    return (
      <Empty icon={IconRobot} title="No agents yet">
        An editor can create or import them.
      </Empty>
    );
  const actions = (
    <>
      <DialogButton label="Create an agent">{(close) => <NewAgentDialog onClose={close} />}</DialogButton>
      <Button component={Link} to="/import" variant="default">
        Import files
      </Button>
    </>
  );
  return (
    <Empty icon={IconRobot} title="No agents yet" action={actions}>
      For a sample team to look at, run <Code>npm run -s muster -- demo --workspace {workspace.id}</Code> in Muster's
      checkout. If you installed the package, the command is <Code>muster demo</Code>.
    </Empty>
  );
}

function NewAgentDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { api } = useSession();
  const navigate = useNavigate();
  return (
    <FormDialog
      title="New agent"
      action="Create"
      size="lg"
      initial={{ name: '', title: '' }}
      submit={(body) => api.createAgent({ body })}
      onDone={({ id }) => void navigate(agentPath(id))}
      onClose={onClose}
    >
      <BasicFields />
      <TextareaField path="persona" label="Persona" blank="absent" />
    </FormDialog>
  );
}
