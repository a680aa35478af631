import type { Muster, Schemas } from '@muster/client';
import { createContext, use } from 'react';
import { useAsOf } from '../past/as-of';

export type Workspace = Schemas['Me']['workspaces'][number];
export type Permission = Workspace['permissions'][number];

export interface Session {
  me: Schemas['Me'];
  workspace: Workspace;
  api: Muster;
  hasEnded: boolean;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in here.');
  return session;
}

/** Whether the user's roles allow it. Nobody changes the past. */
export function useCan(permission: Permission): boolean {
  const { workspace } = useSession();
  const [asOf] = useAsOf();
  return workspace.permissions.includes(permission) && !(asOf && permission.endsWith(':write'));
}

export function workspacePath(id: string): string {
  return `/w/${id}`;
}

/** The provider returns to the public address, so a sign-in that began under another name would fail. */
export function signInUrl(returnTo = location.pathname + location.search): string {
  const publicUrl = document.querySelector<HTMLMetaElement>('meta[name=public-url]')?.content ?? '';
  return `${publicUrl}/auth/login?${new URLSearchParams({ returnTo }).toString()}`;
}

export async function signOut(api: Muster): Promise<void> {
  await api.logout();
  location.assign('/');
}
