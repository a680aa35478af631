import { Button, Group, Skeleton, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { PagedResult, QueryResult } from '../api/queries';
import { messageOf } from '../api/query-client';
import { Notice } from './notice';

export interface LoadedProps<T> {
  from: QueryResult<T> | (QueryResult<T> & PagedResult<unknown>);
  /** Shown instead of an empty list. */
  empty?: ReactNode;
  children: (data: T) => ReactNode;
}

/** Renders a query's loading, error and data states. Old data stays visible when a refetch fails. */
export function Loaded<T>({ from, empty, children }: LoadedProps<T>): ReactNode {
  const { data, error, refetch } = from;
  if (data === undefined && !error) return <Loading />;
  const isEmpty = empty !== undefined && Array.isArray(data) && data.length === 0;
  return (
    <>
      {error && (
        <Notice tone="bad" title={data === undefined ? 'This could not be loaded' : 'This may be out of date'}>
          <Group justify="space-between" gap="xs">
            {messageOf(error)}
            <Button size="compact-sm" variant="default" onClick={() => void refetch()}>
              Try again
            </Button>
          </Group>
        </Notice>
      )}
      {data !== undefined && (isEmpty ? empty : children(data))}
      {'hasMore' in from && from.hasMore && (
        <Button variant="default" mx="auto" display="block" loading={from.isLoadingMore} onClick={from.loadMore}>
          Show more
        </Button>
      )}
    </>
  );
}

function Loading(): ReactNode {
  return (
    <Stack gap="xs" role="status" aria-label="Loading">
      {['100%', '100%', '70%'].map((width, row) => (
        <Skeleton key={row} h={40} w={width} />
      ))}
    </Stack>
  );
}
