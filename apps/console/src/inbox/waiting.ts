import { usePagedList } from '../api/queries';

const PENDING = { status: 'pending' } as const;

/** Every kind of request that waits for a person, those that hold up a run first. */
export function useWaiting(): { items: { key: string; to: string; text: string }[]; hasMore: boolean } {
  const [approvals, releases, selfEdits] = [
    usePagedList('listApprovals', PENDING),
    usePagedList('listReleaseRequests', PENDING),
    usePagedList('listSelfEdits', PENDING),
  ];
  const item = (key: string, text: string): { key: string; to: string; text: string } => ({
    key,
    text,
    to: `/inbox#${key}`,
  });
  return {
    items: [
      ...(approvals.data ?? []).map(({ id, agentName, summary }) => item(id, `${agentName} asks: ${summary}`)),
      ...(releases.data ?? []).map(({ id, agentName, label }) =>
        item(id, `A change to ${label}${agentName ? ` of ${agentName}` : ''}`),
      ),
      ...(selfEdits.data ?? []).map(({ id, agentName }) => item(id, `${agentName} proposes an edit`)),
    ],
    hasMore: [approvals, releases, selfEdits].some(({ hasMore }) => hasMore),
  };
}
