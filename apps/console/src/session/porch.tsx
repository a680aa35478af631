import { Center, Paper, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import logo from '../shell/logo.svg';

/** The frame of what is shown outside any workspace. */
export function Porch({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Center component="main" mih="90dvh" p="md">
      <title>{title}</title>
      <Paper p="xl" w={400} maw="100%" shadow="xs">
        <Stack>
          <img src={logo} alt="" width={40} height={40} />
          <Title>{title}</Title>
          {children}
        </Stack>
      </Paper>
    </Center>
  );
}
