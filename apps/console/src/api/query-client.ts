import { MusterError } from '@muster/client';
import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';

export const ME = ['me'];

export function hasStatus(error: unknown, status: number): error is MusterError {
  return error instanceof MusterError && error.status === status;
}

/** The session may have ended, or the roles changed, since the page was loaded. */
function askWhoAgain(error: Error): void {
  if (hasStatus(error, 401) || hasStatus(error, 403)) void queryClient.invalidateQueries({ queryKey: ME });
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The typed client retries by itself. And "offline" says nothing of a server on this machine.
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (queryKey[0] !== ME[0]) askWhoAgain(error);
    },
  }),
  mutationCache: new MutationCache({ onError: askWhoAgain }),
});
