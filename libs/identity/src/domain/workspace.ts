import { keysOf, pick, Refused, sameJson, workspaceOf, type Stored, type StreamKind } from '@muster/kernel';
import { Map as ImmutableMap } from 'immutable';
import type { Principal } from './caller';
import { ROLES, type Role } from './roles';

export const MEMBER_KINDS = ['human', 'service'] as const;

const GROUP_PREFIX = 'group:';

export interface Membership {
  kind: (typeof MEMBER_KINDS)[number];
  roles: Role[];
}

export interface Member extends Membership {
  /** An OIDC subject, or `group:<name>`. */
  subject: string;
}

export interface WorkspaceSettings {
  name: string;
  /** Makes dispatch to a paused agent a refusal. */
  refuseDispatchWhenPaused: boolean;
}

export type WorkspaceEvent =
  | { type: 'WorkspaceCreated'; data: { name: string } }
  | { type: 'WorkspaceEdited'; data: { changes: Partial<WorkspaceSettings> } }
  | { type: 'MemberSet'; data: Member & { byOperator: boolean } }
  | { type: 'MemberRemoved'; data: { subject: string } };

export interface Workspace extends WorkspaceSettings {
  id: string;
  createdAt: string;
  members: ImmutableMap<string, Member>;
}

export const workspaceStream: StreamKind<Workspace | undefined, WorkspaceEvent> = {
  category: 'workspace',
  events: {
    WorkspaceCreated: { summary: ({ name }) => `Created the workspace ${name}` },
    WorkspaceEdited: { summary: ({ changes }) => `Changed the workspace's ${keysOf(changes).join(', ')}` },
    MemberSet: {
      summary: ({ subject, kind, roles, byOperator }) =>
        `Made ${subject} a ${kind} ${roles.join(', ')}${byOperator ? ', as an operator of this installation' : ''}`,
    },
    MemberRemoved: { summary: ({ subject }) => `Removed the member ${subject}` },
  },
  initial: undefined,
  evolve,
};

function evolve(workspace: Workspace | undefined, event: Stored<WorkspaceEvent>): Workspace | undefined {
  if (event.type === 'WorkspaceCreated') {
    const settings = { name: event.data.name, refuseDispatchWhenPaused: false };
    return { id: workspaceOf(event), createdAt: event.metadata.time, members: ImmutableMap(), ...settings };
  }
  if (!workspace) return undefined;
  switch (event.type) {
    case 'WorkspaceEdited':
      return { ...workspace, ...event.data.changes };
    case 'MemberSet': {
      const member = pick(event.data, ['subject', 'kind', 'roles']);
      return { ...workspace, members: workspace.members.set(member.subject, member) };
    }
    case 'MemberRemoved':
      return { ...workspace, members: workspace.members.delete(event.data.subject) };
  }
}

/** What a principal is in a workspace, through its own entry and those of its groups together. */
export function membershipOf(
  workspace: Workspace,
  { subject, groups, isClient }: Principal,
): Membership | undefined {
  // A subject that merely looks like a group must not inherit that group's roles.
  const names = [...(subject.startsWith(GROUP_PREFIX) ? [] : [subject]), ...groups.map(groupEntry)];
  const entries = names.flatMap((name) => workspace.members.get(name) ?? []);
  if (entries.length === 0) return undefined;
  return {
    kind: isClient || entries.some(({ kind }) => kind === 'service') ? 'service' : 'human',
    roles: ROLES.filter((role) => entries.some(({ roles }) => roles.includes(role))),
  };
}

export function groupEntry(group: string): string {
  return GROUP_PREFIX + group;
}

export function existing(workspace: Workspace | undefined): Workspace {
  if (!workspace) throw Refused.notFound('workspace');
  return workspace;
}

export function createWorkspace(
  workspace: Workspace | undefined,
  name: string,
  creator: string,
): WorkspaceEvent[] {
  if (workspace) throw Refused.conflict('workspace_exists', `There is a workspace ${workspace.id} already.`);
  return [
    { type: 'WorkspaceCreated', data: { name } },
    { type: 'MemberSet', data: { subject: creator, kind: 'human', roles: ['admin'], byOperator: false } },
  ];
}

export function editWorkspace(workspace: Workspace, wanted: Partial<WorkspaceSettings>): WorkspaceEvent[] {
  const changed = keysOf(wanted).filter((key) => wanted[key] !== workspace[key]);
  return changed.length === 0 ? [] : [{ type: 'WorkspaceEdited', data: { changes: pick(wanted, changed) } }];
}

/** `byOperator`: the caller is no admin here, and acts as one of MUSTER_ADMINS. */
export function setMember(workspace: Workspace, wanted: Member, byOperator: boolean): WorkspaceEvent[] {
  const member = {
    subject: wanted.subject,
    kind: wanted.kind,
    roles: ROLES.filter((role) => wanted.roles.includes(role)),
  };
  if (member.subject === GROUP_PREFIX) throw Refused.field('subject', 'must name a group after "group:"');
  if (!member.roles.includes('admin')) {
    if (byOperator)
      throw Refused.forbidden('operator_appoints_admins_only', 'An operator may only appoint an admin.');
    assertNotLastAdmin(workspace, member.subject);
  }
  if (sameJson(workspace.members.get(member.subject), member)) return [];
  return [{ type: 'MemberSet', data: { ...member, byOperator } }];
}

export function removeMember(workspace: Workspace, subject: string): WorkspaceEvent[] {
  if (!workspace.members.has(subject)) throw Refused.notFound('member');
  assertNotLastAdmin(workspace, subject);
  return [{ type: 'MemberRemoved', data: { subject } }];
}

function assertNotLastAdmin({ members }: Workspace, leaving: string): void {
  if (members.some(({ subject, roles }) => subject !== leaving && roles.includes('admin'))) return;
  throw Refused.conflict('last_admin', 'A workspace needs an admin. Appoint another one first.');
}
