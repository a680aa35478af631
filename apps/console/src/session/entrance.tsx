import { Button, Text } from '@mantine/core';
import { connect, type Schemas } from '@muster/client';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { RouterProvider } from 'react-router/dom';
import { hasStatus, ME } from '../api/query-client';
import { routerOf } from '../routes';
import { Loaded } from '../ui/loaded';
import { NoWorkspace } from './no-workspace';
import { Porch } from './porch';
import { SessionContext, signInUrl, type Session } from './session';

const SERVER = { url: location.origin, retries: 1 };

/** Finds out who is here, and leads them to sign-in or into a workspace. */
export function Entrance(): ReactNode {
  const me = useQuery({ queryKey: ME, queryFn: () => connect(SERVER).getMe() });
  const isSignedOut = hasStatus(me.error, 401);
  // A session that ends leaves the page standing, with whatever was typed into it.
  if (me.data) return <SignedIn me={me.data} hasEnded={isSignedOut} />;
  if (!isSignedOut) {
    return (
      <Porch title="Muster">
        <Loaded from={me}>{() => null}</Loaded>
      </Porch>
    );
  }
  return (
    <Porch title="Sign in to Muster">
      <Text c="dimmed">What each agent is, who changed it, what it is doing and what it has spent.</Text>
      <Button component="a" href={signInUrl()} size="md">
        Sign in
      </Button>
    </Porch>
  );
}

function SignedIn({ me, hasEnded }: { me: Schemas['Me']; hasEnded: boolean }): ReactNode {
  const id = /^\/w\/([^/]+)/.exec(location.pathname)?.[1] ?? me.workspaces[0]?.id;
  const workspace = me.workspaces.find((candidate) => candidate.id === id);
  const api = useMemo(
    () => connect({ ...SERVER, workspace: id, headers: { 'x-csrf-token': me.csrfToken ?? '' } }),
    [id, me.csrfToken],
  );
  return workspace ? (
    <Inside me={me} workspace={workspace} api={api} hasEnded={hasEnded} />
  ) : (
    <NoWorkspace me={me} api={api} />
  );
}

function Inside(session: Session): ReactNode {
  const [router] = useState(() => routerOf(session.workspace.id));
  return (
    <SessionContext value={session}>
      <RouterProvider router={router} />
    </SessionContext>
  );
}
