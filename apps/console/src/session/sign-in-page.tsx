import { Button, Center, Paper, Stack, Text, Title } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ME_QUERY_KEY } from '../api/query-client';
import logo from '../shell/logo.svg';
import { Notice } from '../ui/notice';
import { signInUrl } from './session';

/** The server leaves the cause of a failed sign-in in a cookie, which is shown once. */
function takeSignInError(): string | undefined {
  const [, cause] = /(?:^|; )muster_sign_in_error=([^;]+)/.exec(document.cookie) ?? [];
  document.cookie = 'muster_sign_in_error=; path=/; max-age=0';
  return cause && decodeURIComponent(cause);
}

const signInError = takeSignInError();

export function SignInPage(): ReactNode {
  return (
    <CenteredPage title="Sign in to Muster">
      <Text c="dimmed">What each agent is, who changed it, what it is doing and what it has spent.</Text>
      {signInError && <Notice tone="bad">{signInError}</Notice>}
      <Button component="a" href={signInUrl()} size="md">
        Sign in
      </Button>
    </CenteredPage>
  );
}

export function SessionEndedPage(): ReactNode {
  const queries = useQueryClient();
  return (
    <CenteredPage title="Your session has ended">
      <Text c="dimmed">This tab keeps what you had typed. Sign in, and then come back to it.</Text>
      <Button component="a" href={signInUrl('/')} target="_blank" size="md">
        Sign in again in a new tab
      </Button>
      <Button variant="default" size="md" onClick={() => void queries.invalidateQueries({ queryKey: ME_QUERY_KEY })}>
        I have signed in
      </Button>
    </CenteredPage>
  );
}

export function CenteredPage({ title, children }: { title: string; children: ReactNode }): ReactNode {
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
