import { useDocumentVisibility } from '@mantine/hooks';
import type { OperationId } from '@muster/client';
import { useQueryClient, type Query, type QueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useSession } from '../session/session';
import { isAiming } from '../ui/pointer';

export type Connection = 'live' | 'polling' | 'connecting';

type QueryGroup = (id: OperationId) => boolean;

const oneOf =
  (...ids: OperationId[]): QueryGroup =>
  (id) =>
    ids.includes(id);

const UNCHANGING = oneOf('diffVersions', 'getVersion', 'listAgentRoles', 'mergeDraft');

const ALL: QueryGroup = (id) => !UNCHANGING(id);

/** What a run's report can make stale. */
const ACTIVITY = oneOf(
  'listPresence',
  'countPresence',
  'getOrgChart',
  'listRuns',
  'listAgentRuns',
  'getRun',
  'getRunPrompt',
  'listSpend',
  'getBudget',
  'listVersionStats',
);

/** What someone without the feed must still learn of quickly. */
const URGENT = oneOf('getEmergencyStop', 'listApprovals', 'listReleaseRequests', 'listSelfEdits');

/** What changes without an event on the feed. */
const NOT_ON_THE_FEED = oneOf(
  'getMe',
  'getWorkspace',
  'listMembers',
  'listPrivateAgents',
  'listTokens',
  'listGuardrails',
  'getGuardrailMatrix',
  'listBudgetPolicies',
  'listModels',
  'listRuntimeProfiles',
  'listGitRemotes',
  'listWebhooks',
  'getWebhook',
  'listDeliveries',
  'listHolds',
  'getBudget',
  'listAudit',
);

const REFRESH_MS = { min: 1_000, max: 10_000 };
/** After a refresh, the console rests this many times as long as it took, so that a heavy page stays responsive. */
const REST_FACTOR = 4;
const POLL_MS = 3_000;
const POLL_ALL_MS = 15_000;

/** Refetches on feed events, or polls if the user may not read the feed. */
export function useLiveUpdates(): Connection {
  const { api, workspace } = useSession();
  const queries = useQueryClient();
  const hasFeed = workspace.permissions.includes('feed:read');
  // Browsers allow six connections per host, so background tabs must release theirs.
  const isVisible = useDocumentVisibility() === 'visible';
  const [connection, setConnection] = useState<Connection>('connecting');

  useEffect(() => {
    if (!isVisible) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    const stale = new Set<QueryGroup>();
    const timers = [
      setInterval(() => stale.add(ALL), POLL_ALL_MS),
      setInterval(() => stale.add(NOT_ON_THE_FEED), POLL_MS),
    ];

    async function follow(): Promise<void> {
      const onInterruption = (): void => setConnection('connecting');
      const onConnect = (): void => {
        setConnection('live');
        stale.add(ALL);
      };
      for await (const { type } of api.events({ after: 'now' }, { signal, onConnect, onInterruption }))
        stale.add(type === 'RunLogged' ? ACTIVITY : ALL);
    }

    function poll(): void {
      setConnection('polling');
      timers.push(setInterval(() => stale.add(ACTIVITY).add(URGENT), POLL_MS));
    }

    if (hasFeed) follow().catch(poll);
    else poll();
    void refetchStale(queries, stale, signal);
    return () => {
      controller.abort();
      timers.forEach(clearInterval);
    };
  }, [api, queries, hasFeed, isVisible]);

  return connection;
}

/** Lists wait while the pointer is aiming at one, so that no row moves from under it. */
async function refetchStale(queries: QueryClient, stale: Set<QueryGroup>, signal: AbortSignal): Promise<void> {
  const staleLists = new Set<QueryGroup>();
  while (!signal.aborted) {
    const [due, began] = [[...stale], performance.now()];
    stale.clear();
    for (const group of due) staleLists.add(group);
    const dueLists = isAiming() ? [] : [...staleLists];
    if (dueLists.length > 0) staleLists.clear();
    await queries.invalidateQueries({
      predicate(query) {
        const id = query.queryKey[0] as OperationId;
        return isLive(query) && (/^list|^getOrgChart$/.test(id) ? dueLists : due).some((group) => group(id));
      },
    });
    const rest = Math.min(Math.max(REST_FACTOR * (performance.now() - began), REFRESH_MS.min), REFRESH_MS.max);
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

/** The past does not change, and a refetch would cancel a "Show more" that is under way. */
function isLive({ queryKey: [, input], state }: Query): boolean {
  const isLoadingMore = state.fetchStatus === 'fetching' && state.fetchMeta?.fetchMore !== undefined;
  return !(input as { asOf?: string } | undefined)?.asOf && !isLoadingMore;
}
