import { ActionIcon, Button, Menu } from '@mantine/core';
import {
  IconArchive,
  IconCopy,
  IconDots,
  IconDownload,
  IconListDetails,
  IconLock,
  IconTrash,
} from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { AgentDetail } from '../agents/agent-link';
import { DeleteDialog } from '../agents/delete-dialog';
import { Lifecycle, usePause } from '../agents/states';
import { useDownload, useFetchBlob } from '../api/downloads';
import { useAction } from '../api/mutations';
import { useAsOf } from '../past/as-of';
import { PastButton } from '../past/time-control';
import { useCan, useSession } from '../session/session';
import { Avatar } from '../ui/avatar';
import { PageHeader } from '../ui/page-header';
import { Status } from '../ui/status';
import { CloneDialog } from './clone-dialog';
import type { Agent } from './draft';

export function AgentHeader({ agent }: { agent: Agent }): ReactNode {
  const { name, title, version, reportsTo, clonedFrom, deletedAt } = agent;
  const [asOf] = useAsOf();
  const canWrite = useCan('agents:write');
  const canAudit = useCan('audit:read');
  const pause = usePause(agent.id, name, agent);
  return (
    <PageHeader
      title={name}
      picture={<Avatar name={name} size={48} />}
      badges={
        <>
          {deletedAt ? <Status label="Deleted" tone="bad" icon={IconTrash} /> : <Lifecycle {...agent} />}
          {agent.visibility === 'private' && <Status label="Private" tone="quiet" icon={IconLock} />}
        </>
      }
      about={
        <>
          {title} · version {version}
          <AgentDetail label="reports to " id={reportsTo} />
          <AgentDetail label="cloned from " id={clonedFrom?.agentId} />
        </>
      }
    >
      <PastButton />
      {canWrite && !deletedAt && agent.lifecycleStatus !== 'archived' && (
        <Button variant="default" leftSection={<pause.icon size={16} />} onClick={pause.run}>
          {pause.verb}
        </Button>
      )}
      {canAudit && (
        <Button
          component={Link}
          to={`/audit?agentId=${agent.id}`}
          variant="default"
          leftSection={<IconListDetails size={16} />}
        >
          Audit trail
        </Button>
      )}
      {!deletedAt && !asOf && <MoreActions agent={agent} />}
    </PageHeader>
  );
}

function MoreActions({ agent }: { agent: Agent }): ReactNode {
  const { id, name } = agent;
  const { api } = useSession();
  const canWrite = useCan('agents:write');
  const [download, fetchBlob, navigate] = [useDownload(), useFetchBlob(), useNavigate()];
  const [dialog, setDialog] = useState<'clone' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const isArchived = agent.lifecycleStatus === 'archived';
  const archive = useAction(() => api.archiveAgent({ id }), `Archived ${name}`);
  const unarchive = useAction(() => api.unarchiveAgent({ id }), `Brought back ${name}`);
  return (
    <>
      <Menu>
        <Menu.Target>
          <ActionIcon variant="default" size="input-sm" aria-label="More actions">
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            onClick={() => download.run({ name: `${name}.md`, load: () => fetchBlob(`agents/${id}/agents-md`) })}
            leftSection={<IconDownload size={16} />}
          >
            Download as Markdown
          </Menu.Item>
          {canWrite && (
            <>
              <Menu.Item leftSection={<IconCopy size={16} />} onClick={() => setDialog('clone')}>
                Clone
              </Menu.Item>
              <Menu.Item
                leftSection={<IconArchive size={16} />}
                onClick={() => (isArchived ? unarchive : archive).run()}
              >
                {isArchived ? 'Bring back' : 'Archive'}
              </Menu.Item>
              <Menu.Item c="var(--bad)" leftSection={<IconTrash size={16} />} onClick={() => setDialog('delete')}>
                Delete
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {dialog === 'clone' && <CloneDialog agent={agent} version={agent.version} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog agent={agent} onDone={() => void navigate('/agents')} onClose={close} />}
    </>
  );
}
