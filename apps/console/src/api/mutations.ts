import { useMutation, useQueryClient, type UseMutationResult } from '@tanstack/react-query';
import { useRef } from 'react';
import { useToast } from '../ui/toasts';
import { hasStatus, messageOf } from './query-client';

interface Options<Result> {
  /** The toast to show on success. */
  done?: string | ((result: Result) => string);
  /** Calls with the same name run one after another. Without one, a call is ignored while another is under way. */
  queue?: string;
  onError?: (error: Error) => void;
}

/** Refetches every query on success, and after a refusal that shows the page to be out of date. */
export function useApiMutation<Result, Variables = void>(
  write: (variables: Variables) => Promise<Result>,
  { done, queue, onError }: Options<Result> = {},
): UseMutationResult<Result, Error, Variables> {
  const queries = useQueryClient();
  const toast = useToast();
  // Not `isPending`, which changes only at the next render.
  const isBusy = useRef(false);
  const mutation = useMutation({
    mutationFn: write,
    scope: queue ? { id: queue } : undefined,
    async onSuccess(result) {
      await queries.invalidateQueries();
      if (done) toast('good', typeof done === 'string' ? done : done(result));
    },
    async onError(error) {
      onError?.(error);
      if (hasStatus(error, 409) || hasStatus(error, 412)) await queries.invalidateQueries();
    },
    onSettled: () => void (isBusy.current = false),
  });
  return {
    ...mutation,
    mutate(...call) {
      if (isBusy.current && !queue) return;
      isBusy.current = true;
      mutation.mutate(...call);
    },
  };
}

export interface Action<Variables> {
  run: (variables: Variables) => void;
  isPending: boolean;
  /** Those of the latest call. */
  variables: Variables | undefined;
}

/** A mutation for a single click. Errors go to a toast, because there is no form. */
export function useAction<Variables = void, Result = unknown>(
  write: (variables: Variables) => Promise<Result>,
  done: Options<Result>['done'],
  queue?: string,
): Action<Variables> {
  const toast = useToast();
  const onError = (error: Error): void => toast('bad', messageOf(error));
  const { mutate, isPending, variables } = useApiMutation(write, { done, queue, onError });
  return { run: (given) => mutate(given), isPending, variables };
}
