import type { IdempotencyKey } from '@muster/event-log';
import type { Actor, Origin } from '@muster/kernel';
import type { Role } from './roles';

/** Someone whom the OIDC provider vouches for. */
export interface Principal {
  subject: string;
  name: string;
  groups: string[];
  /** The token was issued to a program for itself, so no human is behind it. */
  isClient: boolean;
}

/** A request by a principal, outside any workspace. */
export interface Visitor extends Origin {
  principal: Principal;
  /** Listed in MUSTER_ADMINS. */
  isOperator: boolean;
  /** Set when the request came with a session cookie. */
  session?: { id: string; csrfToken: string };
}

/** A request inside a workspace, by a member or by an agent with its own token. */
export interface Caller extends Origin {
  workspaceId: string;
  roles: readonly Role[];
  /** The versions that the caller expects to be changing. */
  ifMatch?: number[] | 'any';
  /** Annotates the version that the request makes. */
  message?: string;
  /** Reads must include the log up to here. */
  minPosition?: string;
  idempotency?: IdempotencyKey;
}

export function isAdmin({ roles }: Pick<Caller, 'roles'>): boolean {
  return roles.includes('admin');
}

export function actorOf({ subject, name, isClient }: Principal, kind: 'human' | 'service' = 'human'): Actor {
  return { kind: isClient ? 'service' : kind, id: subject, name };
}
