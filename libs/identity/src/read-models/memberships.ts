import { LogTail, Streams } from '@muster/event-log';
import { categoryOf } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import type { Principal } from '../domain/caller';
import { DIRECTORY, directoryStream } from '../domain/directory';
import {
  groupEntry,
  membershipOf,
  workspaceStream,
  type Membership,
  type Workspace,
} from '../domain/workspace';

/** Who belongs where, from in-process views of the log, so that access never waits for MongoDB. */
@Injectable()
export class Memberships {
  /** Spares each request a walk over all workspaces. Forgotten whenever any of them changes. */
  private found = new WeakMap<Principal, string[]>();

  constructor(
    private readonly streams: Streams,
    tail: LogTail,
  ) {
    tail.on('rewound', () => this.forget());
    tail.on('event', ({ stream }) => {
      if (categoryOf(stream) === workspaceStream.category) this.forget();
    });
  }

  forget(): void {
    this.found = new WeakMap();
  }

  /** A membership that will not do is checked against the log, as another process may just have changed it. */
  async in(
    workspaceId: string,
    principal: Principal,
    willDo: (membership: Membership) => boolean,
  ): Promise<Membership | undefined> {
    const of = (workspace?: Workspace): Membership | undefined =>
      workspace && membershipOf(workspace, principal);
    const viewed = of(await this.streams.view(workspaceStream, { workspaceId }));
    return viewed && willDo(viewed)
      ? viewed
      : of(await this.streams.current(workspaceStream, { workspaceId }));
  }

  async workspaceIdsOf(principal: Principal): Promise<string[]> {
    const { found } = this;
    const ids = found.get(principal) ?? (await this.workspacesOf(principal)).map(({ id }) => id);
    found.set(principal, ids);
    return ids;
  }

  async workspacesOf(principal: Principal): Promise<Workspace[]> {
    return (await this.allWorkspaces()).filter((workspace) => membershipOf(workspace, principal));
  }

  async groupsInUse(principal: Principal): Promise<string[]> {
    const workspaces = await this.workspacesOf(principal);
    return principal.groups.filter((group) =>
      workspaces.some(({ members }) => members.has(groupEntry(group))),
    );
  }

  async allWorkspaces(): Promise<Workspace[]> {
    const workspaces = [];
    for (const workspaceId of await this.streams.view(directoryStream, DIRECTORY)) {
      workspaces.push(await this.streams.view(workspaceStream, { workspaceId }));
    }
    return workspaces.filter((workspace) => workspace !== undefined);
  }
}
