import { Button, Group, Stack, Text } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode, type SubmitEvent } from 'react';
import { useApiMutation } from '../api/mutations';
import { messageOf } from '../api/query-client';
import { Dialog, DialogButton, type DialogButtonProps, type DialogProps } from '../ui/dialog';
import { NavigationGuard } from '../ui/navigation-guard';
import { Notice } from '../ui/notice';
import { useToast } from '../ui/toasts';
import { fieldErrorsOf, FormContext, useFocusOnError } from './form';
import { deepEqual, withValue } from './paths';

interface Props<Values, Result> extends DialogProps {
  /** The submit button's label. */
  action: string;
  initial: Values;
  submit: (values: Values) => Promise<Result>;
  /** The toast to show on success. */
  done?: string | ((result: Result) => string);
  /** Called instead of `onClose` on success. */
  onDone?: (result: Result) => void;
  isDestructive?: boolean;
  readOnly?: boolean;
  /** There is nothing to submit. */
  isDisabled?: boolean;
}

export function FormDialog<Values, Result>(props: Props<Values, Result>): ReactNode {
  const { title, size, action, done, onClose, onDone = onClose, isDestructive, readOnly = false } = props;
  const [initial] = useState(props.initial);
  const [values, setValues] = useState(initial);
  const [isConfirming, setConfirming] = useState(false);
  const toast = useToast();
  const isFinished = useRef(false);
  // Call `onDone` before the refetch, which may unmount this dialog.
  const write = useApiMutation(async () => {
    const result = await props.submit(values);
    isFinished.current = true;
    onDone(result);
    if (done) toast('good', typeof done === 'string' ? done : done(result));
  });
  const form = useFocusOnError<HTMLFormElement>(write.error);
  const set = (path: string, value: unknown): void => setValues((current) => withValue(current, path, value));
  const isEdited = !deepEqual(values, initial);
  const isUnsaved = isEdited && !write.isPending && !write.isSuccess;

  // A live update can take away the thing that the dialog is about, and the dialog with it.
  useEffect(() => {
    const element = form.current;
    if (!isEdited) return undefined;
    return () => {
      if (!element?.isConnected && !isFinished.current)
        toast('bad', `“${title}” closed, because things changed while you were typing. What you typed was not sent.`);
    };
  }, [isEdited, form, title, toast]);

  function discard(): void {
    isFinished.current = true;
    onClose();
  }

  function keepEditing(): void {
    setConfirming(false);
    form.current?.querySelector<HTMLElement>('input:enabled, textarea')?.focus();
  }

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    // React would bubble the event to a form that the dialog was opened from.
    event.stopPropagation();
    setConfirming(false);
    write.mutate();
  }

  return (
    <Dialog title={title} size={size} onClose={isUnsaved ? () => setConfirming(true) : discard}>
      {isUnsaved && <NavigationGuard onBack={() => setConfirming(true)} />}
      <form ref={form} onSubmit={onSubmit}>
        <Stack>
          <FormContext value={{ values, set, errors: fieldErrorsOf(write.error), readOnly }}>
            {props.children}
          </FormContext>
          {write.error && <Notice tone="bad">{messageOf(write.error)}</Notice>}
          {isConfirming && (
            <Group role="group" aria-label="Discard what you typed?" justify="end" gap="xs">
              <Text fw={600} flex={1}>
                Discard what you typed?
              </Text>
              <Button variant="default" onClick={keepEditing} autoFocus>
                Keep editing
              </Button>
              <Button color="red.9" onClick={discard}>
                Discard
              </Button>
            </Group>
          )}
          {!readOnly && !isConfirming && (
            <Group justify="end" gap="xs">
              <Button variant="default" onClick={discard}>
                Cancel
              </Button>
              <Button
                type="submit"
                color={isDestructive ? 'red.9' : undefined}
                disabled={props.isDisabled}
                loading={write.isPending}
              >
                {action}
              </Button>
            </Group>
          )}
        </Stack>
      </form>
    </Dialog>
  );
}

export function ConfirmDialog<Result>(props: Omit<Props<null, Result>, 'initial'>): ReactNode {
  return <FormDialog {...props} initial={null} />;
}

interface ButtonProps<Values, Result> extends Omit<Props<Values, Result>, 'onClose' | 'onDone'> {
  button: Omit<DialogButtonProps, 'children'>;
}

export function FormDialogButton<Values, Result>({ button, ...dialog }: ButtonProps<Values, Result>): ReactNode {
  return <DialogButton {...button}>{(close) => <FormDialog {...dialog} onClose={close} />}</DialogButton>;
}
