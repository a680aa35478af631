import { categoryOf, Unavailable } from '@muster/domain';
import { LogSubscription, Streams, UndecodableEvent } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import type { Principal } from '../access/caller';
import { workspaceStream, type Workspace } from '../workspace';
import { DIRECTORY, directoryStream } from '../workspaces/directory.decisions';
import { groupEntry, membershipOf, type Membership } from './member';

/** Looks up memberships in cached stream states, so that access checks never wait for MongoDB. */
@Injectable()
export class MembershipService {
  /** Spares each request a scan of all workspaces. It is cleared whenever one of them changes. */
  private workspaceIdsByPrincipal = new WeakMap<Principal, string[]>();

  /** A change to a workspace makes a new state, so an entry that holds the current one is never out of date. */
  private readonly lastFound = new WeakMap<Principal, { workspace: Workspace; membership?: Membership }>();

  constructor(
    private readonly streams: Streams,
    subscription: LogSubscription,
  ) {
    subscription.on('reset', () => this.clearCache());
    subscription.on('event', ({ stream }) => {
      if (categoryOf(stream) === workspaceStream.category) this.clearCache();
    });
  }

  clearCache(): void {
    this.workspaceIdsByPrincipal = new WeakMap();
  }

  /** If the cached membership is not sufficient, reads the log, since another process may just have changed it. */
  async find(
    workspaceId: string,
    principal: Principal,
    isSufficient: (membership: Membership) => boolean,
  ): Promise<Membership | undefined> {
    const of = (workspace?: Workspace): Membership | undefined => workspace && this.membershipIn(workspace, principal);
    const cachedMembership = of(await this.streams.cached(workspaceStream, { workspaceId }));
    return cachedMembership && isSufficient(cachedMembership)
      ? cachedMembership
      : of(await this.streams.latest(workspaceStream, { workspaceId }));
  }

  async workspaceIdsOf(principal: Principal): Promise<string[]> {
    const { workspaceIdsByPrincipal } = this;
    const ids = workspaceIdsByPrincipal.get(principal) ?? (await this.workspacesOf(principal)).map(({ id }) => id);
    // The caller's workspace may be the unreadable one, which should give 503 rather than 403.
    const [unreadable] = ids.length === 0 ? (await this.loadAll()).filter(isUnreadable) : [];
    if (unreadable)
      throw new Unavailable(
        unreadable.code,
        'A workspace has an event that cannot be read. Name yours in X-Workspace-Id.',
      );
    workspaceIdsByPrincipal.set(principal, ids);
    return ids;
  }

  async workspacesOf(principal: Principal): Promise<Workspace[]> {
    return (await this.allWorkspaces()).filter((workspace) => membershipOf(workspace, principal));
  }

  async groupsInUse(principal: Principal): Promise<string[]> {
    const workspaces = await this.workspacesOf(principal);
    return principal.groups.filter((group) => workspaces.some(({ members }) => members.has(groupEntry(group))));
  }

  /** Leaves out an unreadable workspace, so that it does not lock everyone out of the others. */
  async allWorkspaces(): Promise<Workspace[]> {
    return (await this.loadAll()).flatMap((workspace) => (isUnreadable(workspace) ? [] : workspace));
  }

  private membershipIn(workspace: Workspace, principal: Principal): Membership | undefined {
    const last = this.lastFound.get(principal);
    if (last?.workspace === workspace) return last.membership;
    const membership = membershipOf(workspace, principal);
    this.lastFound.set(principal, { workspace, membership });
    return membership;
  }

  private async loadAll(): Promise<(Workspace | UndecodableEvent)[]> {
    const workspaces = [];
    for (const workspaceId of await this.streams.cached(directoryStream, DIRECTORY)) {
      workspaces.push(
        await this.streams.cached(workspaceStream, { workspaceId }).catch((error: unknown) => {
          if (isUnreadable(error)) return error;
          throw error;
        }),
      );
    }
    return workspaces.filter((workspace) => workspace !== undefined);
  }
}

function isUnreadable(value: unknown): value is UndecodableEvent {
  return value instanceof UndecodableEvent;
}
