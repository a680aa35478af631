import { Button, Group } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconLock, IconPlayerPause, IconTrash } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { DeleteDialog } from '../agents/delete-dialog';
import { Lifecycle } from '../agents/states';
import { useAction } from '../api/mutations';
import { usePagedList } from '../api/queries';
import { useCan, useSession } from '../session/session';
import { QueryTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { IconButton } from '../ui/icon-button';
import { Heading } from '../ui/panel';
import { TwoLines } from '../ui/text';

type Agent = Schemas['PrivateAgent'];

export function PrivateAgents(): ReactNode {
  const canWrite = useCan('settings:write');
  const [deleting, setDeleting] = useState<Agent>();
  const actions = (agent: Agent): ReactNode => (
    <Group gap={2} wrap="nowrap" justify="end">
      {agent.lifecycleStatus !== 'archived' && !agent.pausedBy.includes('hand') && <PauseButton {...agent} />}
      <IconButton icon={IconTrash} label={`Delete ${agent.name}`} onClick={() => setDeleting(agent)} />
    </Group>
  );
  return (
    <>
      <Heading
        title="Private agents"
        about="Only its owner sees or resumes one. An admin can pause or delete it, and take it over once its owner has left."
      />
      <QueryTable<Agent>
        label="Private agents"
        from={usePagedList('listPrivateAgents', {})}
        empty={<Empty icon={IconLock} title="No private agents" />}
        keyOf={({ id }) => id}
        columns={[
          { header: 'Agent', cell: ({ id, name }) => <TwoLines below={id}>{name}</TwoLines> },
          {
            header: 'Owner',
            cell: (agent) => (
              <Group gap="xs">
                {agent.leftAt ? `${agent.owner}, who has left` : agent.owner}
                {agent.leftAt && canWrite && <TakeOverButton {...agent} />}
              </Group>
            ),
          },
          { header: 'Status', cell: (agent) => <Lifecycle {...agent} /> },
          ...(canWrite ? [{ cell: actions }] : []),
        ]}
      />
      {deleting && <DeleteDialog agent={deleting} onClose={() => setDeleting(undefined)} />}
    </>
  );
}

function PauseButton({ id, name }: Agent): ReactNode {
  const { api } = useSession();
  const pause = useAction(() => api.pauseAgent({ id }), `Paused ${name}`);
  return <IconButton icon={IconPlayerPause} label={`Pause ${name}`} onClick={() => pause.run()} />;
}

function TakeOverButton({ id, name }: Agent): ReactNode {
  const { api } = useSession();
  const takeOver = useAction(() => api.takeOverAgent({ id }), `${name} is yours now`);
  return (
    <Button variant="default" size="xs" onClick={() => takeOver.run()}>
      Take over
    </Button>
  );
}
