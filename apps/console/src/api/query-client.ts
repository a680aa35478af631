import { MusterError } from '@muster/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';

export const ME_QUERY_KEY = ['getMe'];

export function hasStatus(error: unknown, status: number): error is MusterError {
  return error instanceof MusterError && error.status === status;
}

/** The server words a 401 for programs. */
export function messageOf(error: Error): string {
  return hasStatus(error, 401) ? 'Your session had ended. Try again once you are signed in.' : error.message;
}

/** The session may have ended, or the roles changed, since the page was loaded. */
function recheckSession(error: Error): void {
  const isOutsider = hasStatus(error, 404) && error.code === 'workspace_not_found';
  if (isOutsider || hasStatus(error, 401) || hasStatus(error, 403))
    void queryClient.invalidateQueries({ queryKey: ME_QUERY_KEY });
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The typed client does its own retries, and a local server is reachable even when the browser is offline.
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (queryKey[0] !== ME_QUERY_KEY[0]) recheckSession(error);
    },
  }),
  mutationCache: new MutationCache({ onError: recheckSession }),
});
