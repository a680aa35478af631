import type { Actor, ExpectedVersions, Origin } from '@muster/domain';
import type { IdempotencyKey } from '@muster/event-store';
import type { TokenScope } from '../authentication/agent-credentials.port';
import type { Role } from './roles';

/** A person or program that the OIDC provider has authenticated. */
export interface Principal {
  subject: string;
  /** The token's `sub`, if that differs from `subject`. Older member entries and agents may be stored under it. */
  alias?: string;
  name: string;
  groups: string[];
  /** The provider left the groups out, as there were too many. */
  hasGroupOverage: boolean;
  /** Whether the token's claims show a person or a program. */
  holder: 'person' | 'machine' | 'unknown';
}

export interface SignedInCaller extends Origin {
  principal: Principal;
  /** Listed in MUSTER_ADMINS. */
  isOperator: boolean;
  session?: { id: string; csrfToken: string };
  idempotency?: IdempotencyKey;
}

export interface Caller extends Origin, TokenScope {
  workspaceId: string;
  roles: readonly Role[];
  alias?: string;
  /** The versions that the caller expects to be changing. */
  ifMatch?: ExpectedVersions;
  /** Annotates the version that the request makes. */
  message?: string;
  /** Lets the request store text that looks like a credential. */
  allowSecrets?: boolean;
  /** Reads must include the log up to here. */
  minPosition?: string;
  idempotency?: IdempotencyKey;
}

export function isAdmin({ roles }: Pick<Caller, 'roles'>): boolean {
  return roles.includes('admin');
}

export function actorOf({ subject, name, holder }: Principal, kind: 'human' | 'service' = 'human'): Actor {
  return { kind: holder === 'machine' ? 'service' : kind, id: subject, name };
}

export function principalSubjects({ subject, alias }: Principal): string[] {
  return alias === undefined ? [subject] : [subject, alias];
}
