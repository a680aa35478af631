import { Group, Paper, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface HeadingProps {
  title: string;
  about?: ReactNode;
  action?: ReactNode;
}

export function Heading({ title, about, action }: HeadingProps): ReactNode {
  return (
    <Group justify="space-between" align="start" gap="xs">
      <div style={{ flex: '1 1 12rem', minWidth: 0 }}>
        <Title order={2}>{title}</Title>
        {about && <Text c="dimmed">{about}</Text>}
      </div>
      {action}
    </Group>
  );
}

export function Panel({ children, ...heading }: HeadingProps & { children: ReactNode }): ReactNode {
  return (
    <Paper component="section" aria-label={heading.title} p="md" miw={0}>
      <Stack>
        <Heading {...heading} />
        {children}
      </Stack>
    </Paper>
  );
}
