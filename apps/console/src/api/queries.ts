import type { Answer, CallOptions, Input, Item, ListId, Muster, OperationId } from '@muster/client';
import { keepPreviousData, useInfiniteQuery, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useSession } from '../session/session';

export type QueryResult<T> = QueryState<T> & { refetch: () => Promise<QueryState<T>> };

type QueryState<T> = Pick<UseQueryResult<T>, 'data' | 'error'>;

export interface PagedResult<T> extends QueryResult<T[]> {
  hasMore: boolean;
  isLoadingMore: boolean;
  loadMore: () => void;
}

interface QueryOptions {
  enabled?: boolean;
  /** Keeps showing the previous data while a new input loads. */
  keepPrevious?: boolean;
  /** Something besides the input that the answer follows from. */
  dependsOn?: unknown;
}

type Call<T> = (input: unknown, options: CallOptions) => Promise<T>;

interface Page<T> {
  items: T[];
  nextCursor: string | null;
}

const MAX_PAGE_SIZE = 500;

/** Needs a cast, because TypeScript cannot resolve the signature for a generic id. */
function operation<T>(api: Muster, id: OperationId): Call<T> {
  return api[id] as Call<T>;
}

function useKeyedQuery<T>(
  key: unknown[],
  send: (call: CallOptions) => Promise<T>,
  options: QueryOptions,
): UseQueryResult<T> {
  return useQuery({
    queryKey: [...key, options.dependsOn],
    queryFn: ({ signal }) => send({ signal }),
    enabled: options.enabled,
    placeholderData: options.keepPrevious ? keepPreviousData : undefined,
  });
}

export function useApiQuery<Id extends OperationId>(
  id: Id,
  input: Input<Id>,
  options: QueryOptions = {},
): UseQueryResult<Answer<Id>> {
  const { api } = useSession();
  return useKeyedQuery([id, input], (call) => operation<Answer<Id>>(api, id)(input, call), options);
}

export function useFullList<Id extends ListId>(
  id: Id,
  input: Input<Id>,
  options: QueryOptions = {},
): QueryResult<Item<Id>[]> {
  const { api } = useSession();
  const all = api.all.bind(api) as (id: Id, input: unknown, call: CallOptions) => Promise<Item<Id>[]>;
  const firstPage = Object.assign({ limit: MAX_PAGE_SIZE }, input);
  return useKeyedQuery([id, input, 'all'], (call) => all(id, firstPage, call), options);
}

export function usePagedList<Id extends ListId>(
  id: Id,
  input: Input<Id>,
  { enabled }: QueryOptions = {},
): PagedResult<Item<Id>> {
  const { api } = useSession();
  const query = useInfiniteQuery({
    queryKey: [id, input, 'pages'],
    queryFn: ({ pageParam: cursor, signal }) =>
      operation<Page<Item<Id>>>(api, id)(Object.assign({ cursor }, input), { signal }),
    enabled,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
  });
  return {
    data: query.data,
    error: query.error,
    refetch: query.refetch,
    hasMore: query.hasNextPage,
    isLoadingMore: query.isFetchingNextPage,
    loadMore: () => void query.fetchNextPage(),
  };
}
