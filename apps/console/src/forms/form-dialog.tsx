import { Button, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { useWrite } from '../api/writes';
import { Dialog, type DialogProps } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { useToast } from '../ui/toasts';
import { fieldErrorsOf, FormContext, useFocusOnError } from './form';
import { HoldPage } from './hold-page';
import { same, withValue } from './paths';

interface Props<Values, Result> extends DialogProps {
  /** The name of the button that submits. */
  action: string;
  initial: Values;
  submit: (values: Values) => Promise<Result>;
  /** What to tell the user afterwards. */
  done?: string;
  /** In place of `onClose`, after success. */
  onDone?: (result: Result) => void;
  isDestructive?: boolean;
  readOnly?: boolean;
}

export function FormDialog<Values, Result>(props: Props<Values, Result>): ReactNode {
  const { title, size, action, done, onClose, onDone = onClose, isDestructive, readOnly = false } = props;
  const [initial] = useState(props.initial);
  const [values, setValues] = useState(initial);
  const [isAsking, setAsking] = useState(false);
  const toast = useToast();
  // Here and not after the screen is read again, which may take this very dialog off it.
  const write = useWrite(async () => {
    onDone(await props.submit(values));
    if (done) toast('good', done);
  });
  const form = useFocusOnError<HTMLFormElement>(write.error);
  const set = (path: string, value: unknown): void => setValues((held) => withValue(held, path, value));
  const isUnsaved = !same(values, initial) && !write.isPending && !write.isSuccess;

  function keepEditing(): void {
    setAsking(false);
    form.current?.querySelector<HTMLElement>('input:enabled, textarea')?.focus();
  }

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    // React passes it on to any form that the dialog was opened from.
    event.stopPropagation();
    setAsking(false);
    if (!write.isPending) write.mutate();
  }

  return (
    <Dialog title={title} size={size} onClose={isUnsaved ? () => setAsking(true) : onClose}>
      {isUnsaved && <HoldPage onBack={() => setAsking(true)} />}
      <form ref={form} onSubmit={onSubmit}>
        <Stack>
          <FormContext value={{ values, set, errors: fieldErrorsOf(write.error), readOnly }}>
            {props.children}
          </FormContext>
          {write.error && <Notice tone="bad">{write.error.message}</Notice>}
          {isAsking && (
            <Group role="group" aria-label="Discard what you typed?" justify="end" gap="xs">
              <Text fw={600} flex={1}>
                Discard what you typed?
              </Text>
              <Button variant="default" onClick={keepEditing} autoFocus>
                Keep editing
              </Button>
              <Button color="red.9" onClick={onClose}>
                Discard
              </Button>
            </Group>
          )}
          {!readOnly && !isAsking && (
            <Group justify="end" gap="xs">
              <Button variant="default" onClick={onClose}>
                Cancel
              </Button>
              <Button type="submit" color={isDestructive ? 'red.9' : undefined} loading={write.isPending}>
                {action}
              </Button>
            </Group>
          )}
        </Stack>
      </form>
    </Dialog>
  );
}

/** Asks before a change that needs no fields. */
export function Confirm<Result>(props: Omit<Props<null, Result>, 'initial'>): ReactNode {
  return <FormDialog {...props} initial={null} />;
}
