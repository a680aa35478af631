import { Button, CopyButton, Group, Paper, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Dialog } from './dialog';
import { NavigationGuard } from './navigation-guard';
import { Notice } from './notice';
import { Preformatted } from './text';

interface Props {
  title: string;
  secret: string;
  onClose: () => void;
}

export function SecretDialog({ title, secret, onClose }: Props): ReactNode {
  return (
    <Dialog title={title}>
      <NavigationGuard />
      <Stack>
        <Notice tone="warn">Copy it now. Muster will not show it again.</Notice>
        <Paper p="sm">
          <Preformatted>{secret}</Preformatted>
        </Paper>
        <Group justify="end" gap="xs">
          <CopyButton value={secret}>
            {({ copied, copy }) => (
              <Button variant="default" onClick={copy} data-autofocus>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
