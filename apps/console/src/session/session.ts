import type { Muster, Schemas } from '@muster/client';
import { createContext, use } from 'react';
import { useAsOf } from '../past/as-of';

export type Workspace = Schemas['Me']['workspaces'][number];
export type Permission = Workspace['permissions'][number];

export interface Session {
  me: Schemas['Me'];
  workspace: Workspace;
  api: Muster;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in here.');
  return session;
}

/** Write permissions are always denied while viewing the past. */
export function useCan(permission: Permission): boolean {
  const { workspace } = useSession();
  const [asOf] = useAsOf();
  return workspace.permissions.includes(permission) && !(asOf && permission.endsWith(':write'));
}

/** Only a person decides a request. */
export function useCanDecide(): boolean {
  const { workspace } = useSession();
  return useCan('agents:write') && workspace.kind === 'human';
}

export function workspacePath(id: string): string {
  return `/w/${id}`;
}

/** Uses the public URL, because the provider redirects there and a sign-in begun on another host would fail. */
export function signInUrl(returnTo = location.pathname + location.search): string {
  const publicUrl = document.querySelector<HTMLMetaElement>('meta[name=public-url]')?.content ?? '';
  return `${publicUrl}/auth/login?${new URLSearchParams({ returnTo }).toString()}`;
}

export async function signOut(api: Muster): Promise<void> {
  await api.logout();
  location.assign('/');
}
