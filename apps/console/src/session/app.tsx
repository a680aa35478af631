import { Button, Code, Text } from '@mantine/core';
import { connect, type Muster, type Schemas } from '@muster/client';
import { useQuery } from '@tanstack/react-query';
import { Activity, useEffect, useMemo, useState, type ReactNode } from 'react';
import { RouterProvider } from 'react-router/dom';
import { useAction } from '../api/mutations';
import { hasStatus, ME_QUERY_KEY } from '../api/query-client';
import { createRouter } from '../routes';
import { DialogButton } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { useReloadGuard } from '../ui/navigation-guard';
import { Notice } from '../ui/notice';
import { NewWorkspaceDialog } from './new-workspace';
import { SessionContext, signOut, workspacePath, type Session } from './session';
import { CenteredPage, SessionEndedPage, SignInPage } from './sign-in-page';

const SERVER = { url: location.origin, retries: 1 };

export function App(): ReactNode {
  const me = useQuery({ queryKey: ME_QUERY_KEY, queryFn: () => connect(SERVER).getMe() });
  useReloadGuard();
  const isSignedOut = hasStatus(me.error, 401);
  if (me.data) return <SignedIn me={me.data} hasEnded={isSignedOut} />;
  if (isSignedOut) return <SignInPage />;
  return (
    <CenteredPage title="Muster">
      <Loaded from={me}>{() => null}</Loaded>
    </CenteredPage>
  );
}

function SignedIn({ me, hasEnded }: { me: Schemas['Me']; hasEnded: boolean }): ReactNode {
  const id = /^\/w\/([^/]+)/.exec(location.pathname)?.[1] ?? me.workspaces[0]?.id;
  const workspace = me.workspaces.find((candidate) => candidate.id === id);
  const api = useMemo(
    () => connect({ ...SERVER, workspace: id, headers: { 'x-csrf-token': me.csrfToken ?? '' } }),
    [id, me.csrfToken],
  );
  // Someone else has signed in meanwhile, who must see nothing of the last person's data or drafts.
  const [firstSubject] = useState(me.subject);
  const isSomeoneElse = me.subject !== firstSubject;
  useEffect(() => {
    if (isSomeoneElse) location.reload();
  }, [isSomeoneElse]);
  if (isSomeoneElse) return null;

  // A hidden page keeps its unsaved input, and fetches nothing.
  return (
    <>
      {hasEnded && <SessionEndedPage />}
      <Activity mode={hasEnded ? 'hidden' : 'visible'}>
        {workspace ? <WorkspaceApp me={me} workspace={workspace} api={api} /> : <NoWorkspace me={me} api={api} />}
      </Activity>
    </>
  );
}

function WorkspaceApp(session: Session): ReactNode {
  const [router] = useState(() => createRouter(session.workspace.id));
  return (
    <SessionContext value={session}>
      <RouterProvider router={router} />
    </SessionContext>
  );
}

function NoWorkspace({ me, api }: { me: Schemas['Me']; api: Muster }): ReactNode {
  const logout = useAction(() => signOut(api), 'Signed out');
  return (
    <CenteredPage title={me.workspaces.length > 0 ? 'You are not in this workspace' : 'No workspace yet'}>
      <Text c="dimmed">
        You are signed in as {me.name}. To be let into a workspace, ask its admin to add the subject{' '}
        <Code>{me.subject}</Code>.
      </Text>
      {me.hasGroupOverage && (
        <Notice tone="warn">
          You are in too many groups for your identity provider to list them, so Muster cannot see the workspaces that
          you belong to through a group.
        </Notice>
      )}
      {me.workspaces.map(({ id, name }) => (
        <Button key={id} component="a" href={workspacePath(id)} variant="default">
          Open {name}
        </Button>
      ))}
      {me.isOperator && (
        <DialogButton label="New workspace">{(close) => <NewWorkspaceDialog api={api} onClose={close} />}</DialogButton>
      )}
      <Button variant="subtle" onClick={() => logout.run()}>
        Sign out
      </Button>
    </CenteredPage>
  );
}
