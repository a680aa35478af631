import { Title } from '@mantine/core';
import { IconInbox } from '@tabler/icons-react';
import { Fragment, useState, type ReactNode } from 'react';
import { usePagedList, type PagedResult } from '../api/queries';
import { Empty } from '../ui/empty';
import { LinkTabs } from '../ui/link-tabs';
import { Loaded } from '../ui/loaded';
import { PageHeader } from '../ui/page-header';
import { useChoice } from '../ui/url-state';
import { ApprovalCard } from './approval-card';
import { ReleaseCard } from './release-card';
import type { CardProps, Request } from './review-card';
import { SelfEditCard } from './self-edit-card';

const TITLES = { approvals: 'Approvals', 'release-requests': 'Release requests', 'self-edits': 'Self-edits' };
const STATUSES = { pending: 'Waiting', approved: 'Approved', rejected: 'Rejected', lapsed: 'Lapsed' };

type Kind = keyof typeof TITLES;
type Status = keyof typeof STATUSES;

export const REQUEST_KINDS = Object.keys(TITLES) as Kind[];

export function InboxPage({ only }: { only?: Kind }): ReactNode {
  const [status = 'pending'] = useChoice('status', STATUSES);
  return (
    <>
      <PageHeader
        title={only ? TITLES[only] : 'Inbox'}
        about="What agents and colleagues ask for. A person decides each."
      />
      <LinkTabs
        label="Status"
        tabs={Object.entries(STATUSES).map(([name, label]) => ({
          to: `?status=${name}`,
          label,
          isCurrent: name === status,
        }))}
      />
      <Requests key={`${status} ${only ?? ''}`} status={status} kinds={only ? [only] : REQUEST_KINDS} />
    </>
  );
}

function Requests({ status, kinds }: { status: Status; kinds: Kind[] }): ReactNode {
  const isLapsed = status === 'lapsed';
  const shown = (kind: Kind): { enabled: boolean } => ({
    enabled: kinds.includes(kind) && !(isLapsed && kind === 'self-edits'),
  });
  const approvals = useKept(
    usePagedList('listApprovals', { status: isLapsed ? 'expired' : status }, shown('approvals')),
  );
  const releases = useKept(
    usePagedList('listReleaseRequests', { status: isLapsed ? 'stale' : status }, shown('release-requests')),
  );
  const selfEdits = useKept(
    usePagedList('listSelfEdits', { status: isLapsed ? undefined : status }, shown('self-edits')),
  );
  const sections = {
    approvals: { ...approvals, view: <Section {...approvals} title={TITLES.approvals} Card={ApprovalCard} /> },
    'release-requests': {
      ...releases,
      view: <Section {...releases} title={TITLES['release-requests']} Card={ReleaseCard} />,
    },
    'self-edits': { ...selfEdits, view: <Section {...selfEdits} title={TITLES['self-edits']} Card={SelfEditCard} /> },
  };
  const filled = kinds.filter(
    (kind) => shown(kind).enabled && (sections[kind].from.error ?? sections[kind].from.data?.length !== 0),
  );
  if (filled.length > 0) return filled.map((kind) => <Fragment key={kind}>{sections[kind].view}</Fragment>);
  return (
    <Empty
      icon={IconInbox}
      title={status === 'pending' ? 'Nothing is waiting' : `Nothing has ${isLapsed ? '' : 'been '}${status}`}
    >
      Approvals of actions, requests to change a protected label, and agents' edits to themselves come here.
    </Empty>
  );
}

interface Kept<T> {
  from: PagedResult<T>;
  keep: (request: T) => void;
}

/** A request that was decided on this page keeps its place, so that the next one does not slide under the pointer. */
function useKept<T extends Request>(from: PagedResult<T>): Kept<T> {
  const [decided, setDecided] = useState<T[]>([]);
  const timeOf = (request: Request): string => ('proposedAt' in request ? request.proposedAt : request.requestedAt);
  const all = from.data && [...new Map([...from.data, ...decided].map((request) => [request.id, request])).values()];
  return {
    from: { ...from, data: all?.sort((a, b) => timeOf(b).localeCompare(timeOf(a)) || a.id.localeCompare(b.id)) },
    keep: (request) => setDecided((earlier) => [...earlier, request]),
  };
}

function Section<T extends Request>({
  title,
  from,
  keep,
  Card,
}: Kept<T> & { title: string; Card: (props: CardProps<T>) => ReactNode }): ReactNode {
  return (
    <Loaded<T[]> from={from}>
      {(requests) => (
        <>
          <Title order={2}>{title}</Title>
          {requests.map((request) => (
            <Card key={request.id} request={request} onDecided={keep} />
          ))}
        </>
      )}
    </Loaded>
  );
}
