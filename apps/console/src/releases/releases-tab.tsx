import { Anchor, Group } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconLock, IconPlus, IconTag } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Agent } from '../agent/draft';
import { agentPath } from '../agents/agent-link';
import { useFullList } from '../api/queries';
import { useCan } from '../session/session';
import { Meter } from '../spend/spend-meter';
import { DialogButton } from '../ui/dialog';
import { Empty } from '../ui/empty';
import { count, percent } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Heading, Panel } from '../ui/panel';
import { Status } from '../ui/status';
import { DescriptionList } from '../ui/text';
import { LabelDialog, PromoteDialog, RemoveLabelDialog, RollbackDialog } from './label-dialogs';
import { VersionComparison } from './version-comparison';

interface Props {
  agent: Agent;
  label: Schemas['Label'];
}

export function ReleasesTab({ agent }: { agent: Agent }): ReactNode {
  const labels = useFullList('listLabels', { id: agent.id });
  const add = useCan('agents:write') && (
    <DialogButton label="New label" leftSection={<IconPlus size={16} />}>
      {(close) => <LabelDialog id={agent.id} latest={agent.version} onClose={close} />}
    </DialogButton>
  );
  const empty = (
    <Empty icon={IconTag} title="No labels yet">
      Every run gets the latest version.
    </Empty>
  );
  return (
    <>
      <Heading title="Labels" about="A runtime that asks for a label gets what the label serves." action={add} />
      <Loaded from={labels} empty={empty}>
        {(all) => all.map((label) => <Release key={label.label} agent={agent} label={label} />)}
      </Loaded>
      <VersionComparison id={agent.id} labels={labels.data ?? []} />
    </>
  );
}

function Release({ agent, label }: Props): ReactNode {
  const { version, canary, pins, isProtected } = label;
  const requests = useFullList('listReleaseRequests', { status: 'pending' }).data?.filter(
    (each) => each.agentId === agent.id && each.label === label.label,
  );
  const link = (n: number, from?: number): ReactNode => (
    <Anchor
      component={Link}
      to={`${agentPath(agent.id, 'versions')}?version=${n}${from ? `&from=${from}` : ''}`}
      underline="always"
    >
      Version {n}
    </Anchor>
  );
  const canWrite = useCan('agents:write');
  return (
    <Panel
      title={label.label}
      about={isProtected && <Status label="Protected" tone="info" icon={IconLock} />}
      action={canWrite && <Actions agent={agent} label={label} />}
    >
      {requests?.map((request) => (
        <Notice key={request.id} tone="warn">
          <Anchor component={Link} to={`/release-requests#${request.id}`} underline="always">
            A change by {request.requestedBy.name} waits for review
          </Anchor>
        </Notice>
      ))}
      <DescriptionList
        items={{
          Serves: (
            <>
              {link(version)}, to {100 - (canary?.percent ?? 0)}% of runs
            </>
          ),
          Canary: canary && (
            <>
              {link(canary.version, version)}, to {canary.percent}% of runs
            </>
          ),
          'The canary is withdrawn':
            canary &&
            (canary.maxFailureRate === null
              ? 'Only by hand'
              : `Above ${percent(canary.maxFailureRate)} failures, after ${count(canary.minRuns, 'run')}`),
          'Pinned skills': pins.skills.map(({ slug }) => slug).join(', ') || null,
          Before:
            label.previousVersion && label.previousVersion !== version ? link(label.previousVersion, version) : null,
        }}
      />
      {canary && <Meter share={canary.percent / 100} />}
    </Panel>
  );
}

function Actions({ agent: { id, version: latest }, label }: Props): ReactNode {
  const { canary, previousVersion } = label;
  const small = { variant: 'default', size: 'xs' };
  return (
    <Group gap="xs">
      {canary && (
        <DialogButton label="Promote the canary" {...small}>
          {(close) => <PromoteDialog id={id} label={label} onClose={close} />}
        </DialogButton>
      )}
      <DialogButton label="Change" {...small}>
        {(close) => <LabelDialog id={id} label={label} latest={latest} onClose={close} />}
      </DialogButton>
      {useCan('settings:write') && previousVersion !== null && (
        <DialogButton label="Roll back" {...small}>
          {(close) => <RollbackDialog id={id} label={label} onClose={close} />}
        </DialogButton>
      )}
      <DialogButton label="Remove" {...small}>
        {(close) => <RemoveLabelDialog id={id} label={label} onClose={close} />}
      </DialogButton>
    </Group>
  );
}
