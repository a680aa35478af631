import { Button, Group, Paper, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { useBlocker, type Location } from 'react-router';
import { hasStatus, messageOf } from '../api/query-client';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import classes from './agent.module.css';
import type { Draft } from './draft';
import { fieldLabel } from './field-labels';

/** A draft survives navigation while this key (the agent and `asOf`) stays the same. */
function draftKey({ pathname, search }: Location): string {
  return `${/\/agents\/[^/]+(?=(\/[^/]*)?$)/.exec(pathname)?.[0] ?? ''} ${new URLSearchParams(search).get('asOf') ?? ''}`;
}

/** Also asks for confirmation before the user leaves with unsaved changes. */
export function SaveBar({ draft, readOnly }: { draft: Draft; readOnly: boolean }): ReactNode {
  const [message, setMessage] = useState('');
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) => draftKey(currentLocation) !== draftKey(nextLocation),
  );

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    draft.save(message.trim());
  }

  return (
    <Paper
      component="form"
      aria-label="Unsaved changes"
      p="sm"
      shadow="lg"
      className={classes.saveBar}
      data-unsaved
      onSubmit={onSubmit}
    >
      <Stack gap="xs">
        {draft.error && (
          <Notice tone="bad">
            {hasStatus(draft.error, 412)
              ? 'Not saved: this agent has changed. Settle the conflict first.'
              : messageOf(draft.error)}
          </Notice>
        )}
        <Group gap="xs">
          <Text flex="1 1 12rem" lineClamp={1} pl={4}>
            <b>Unsaved:</b> {draft.changed.map(fieldLabel).join(', ')}
          </Text>
          <TextInput
            aria-label="Change message"
            placeholder="Why? (optional)"
            flex="1 1 9rem"
            maxLength={500}
            value={message}
            onChange={({ target }) => setMessage(target.value)}
          />
          <Button variant="default" onClick={draft.discard}>
            Discard
          </Button>
          <Button type="submit" disabled={readOnly} loading={draft.isSaving}>
            Save
          </Button>
        </Group>
      </Stack>
      {blocker.state === 'blocked' && (
        <Dialog title="Leave without saving?" onClose={() => blocker.reset()}>
          <Text>Your changes to {draft.base.name} will be lost.</Text>
          <Group justify="end" gap="xs" mt="md">
            <Button variant="default" onClick={() => blocker.reset()} data-autofocus>
              Stay
            </Button>
            <Button color="red.9" onClick={() => blocker.proceed()}>
              Leave
            </Button>
          </Group>
        </Dialog>
      )}
    </Paper>
  );
}
