import { foldCase, Refused } from '@muster/domain';
import { keysOf } from '@muster/json';
import { canSee, type Viewer } from '../visibility';
import { applyOrgChange, hasResource, undoLastIntent, usersOf, type Org } from './org';
import {
  REFERENCES,
  type IntendedAppend,
  type NodeChange,
  type OrgChange,
  type OrgEvent,
  type OrgNode,
  type Resource,
} from './org.events';

const MAX_NAMED = 10;

export interface Move {
  agentId: string;
  reportsTo: string | null;
}

/** Voids the last intent, unless its append has been made. */
export function settleLastIntent({ last }: Org, isCompleted: boolean): OrgEvent[] {
  return last && !isCompleted ? [{ type: 'OrgChangeVoided', data: {} }] : [];
}

/** Settles the last intent, and records the next one if the org's rules allow it. */
export function intendChange(
  org: Org,
  isLastCompleted: boolean,
  intent: { change: OrgChange; append: IntendedAppend },
  viewer: Viewer,
): OrgEvent[] {
  assertOrgChangeAllowed(isLastCompleted ? org : undoLastIntent(org), intent.change, viewer);
  return [...settleLastIntent(org, isLastCompleted), { type: 'OrgChangeIntended', data: intent }];
}

export function assertOrgChangeAllowed(org: Org, change: OrgChange, viewer: Viewer): void {
  if ('seat' in change) assertNodeAllowed(org, change, viewer);
  else if (!change.exists) assertUnused(org, change, viewer);
}

function assertNodeAllowed(org: Org, { agentId, seat: node }: NodeChange, viewer: Viewer): void {
  if (!node) {
    if (reportsOf(org, agentId).length > 0) throw hasReports();
    return;
  }
  const old = org.nodes.get(agentId);
  assertNameFree(org, agentId, node);
  if (node.reportsTo !== null && node.reportsTo !== old?.reportsTo)
    assertMayReportTo(org, agentId, node.reportsTo, viewer);
  assertNoVisibleUnderPrivate(org, agentId, node, old);
  for (const field of keysOf(REFERENCES)) {
    const id = node[field];
    if (id !== null && !hasResource(org, { field, id }))
      throw Refused.field(field, `names no ${REFERENCES[field]} of this workspace`, 'unknown_reference');
  }
}

function assertUnused(org: Org, resource: Resource, viewer: Viewer): void {
  const users = usersOf(org, resource);
  if (users.length === 0) return;
  const seen = users.flatMap((id) => {
    const node = org.nodes.get(id);
    return node && canSee(viewer, id, node.privateTo) ? node.name : [];
  });
  const list = [
    ...seen.sort().slice(0, MAX_NAMED),
    ...(seen.length > MAX_NAMED ? [`${seen.length - MAX_NAMED} more`] : []),
    ...(users.length > seen.length ? [`${users.length - seen.length} private`] : []),
  ];
  const noun = REFERENCES[resource.field];
  throw Refused.conflict('in_use', `Agents use this ${noun}: ${list.join(', ')}. Take them off it first.`);
}

/** Plans and checks all moves of a deleted manager's reports. A successor who is one of them takes the manager's place. */
export function movesForDeleting(
  org: Org,
  managerId: string,
  successorId: string | null | undefined,
  viewer: Viewer,
): Move[] {
  const reports = reportsOf(org, managerId);
  if (successorId === managerId) throw Refused.field('reassignTo', 'must not be the agent that is being deleted');
  if (reports.length === 0) return [];
  if (successorId === undefined) throw hasReports();

  const above = org.nodes.get(managerId)?.reportsTo ?? null;
  let after = org;
  return reports.map(([agentId, node]) => {
    const change = { agentId, seat: { ...node, reportsTo: agentId === successorId ? above : successorId } };
    assertOrgChangeAllowed(after, change, viewer);
    after = applyOrgChange(after, change);
    return { agentId, reportsTo: change.seat.reportsTo };
  });
}

function reportsOf(org: Org, managerId: string): [string, OrgNode][] {
  return [...org.nodes].filter(([, { reportsTo }]) => reportsTo === managerId);
}

function hasReports(): Refused {
  return Refused.conflict(
    'has_reports',
    'Other agents report to this one. Say where they go: reassignTo=<id> or reassignTo=none.',
  );
}

function assertNameFree(org: Org, agentId: string, { name }: OrgNode): void {
  if (org.names.get(foldCase(name), agentId) === agentId) return;
  throw Refused.conflict('name_taken', `The name ${name} is taken in this workspace.`, [
    { path: 'name', message: 'is taken' },
  ]);
}

function assertMayReportTo(org: Org, agentId: string, managerId: string, viewer: Viewer): void {
  const manager = org.nodes.get(managerId);
  if (managerId !== agentId && !(manager && canSee(viewer, managerId, manager.privateTo))) {
    throw Refused.field('reportsTo', 'names no agent of this workspace', 'unknown_reference');
  }
  for (let above: string | null | undefined = managerId; above; above = org.nodes.get(above)?.reportsTo) {
    if (above === agentId) throw reportingCycle();
  }
}

export function reportingCycle(): Refused {
  const errors = [{ path: 'reportsTo', message: 'would close a loop' }];
  return Refused.conflict('reporting_cycle', 'An agent cannot report to itself, or to an agent below it.', errors);
}

function assertNoVisibleUnderPrivate(org: Org, agentId: string, node: OrgNode, old: OrgNode | undefined): void {
  const manager = node.reportsTo === null ? undefined : org.nodes.get(node.reportsTo);
  const isUnderPrivate = node.privateTo === null && manager !== undefined && manager.privateTo !== null;
  const goesPrivate = node.privateTo !== null && old?.privateTo === null;
  if (isUnderPrivate || (goesPrivate && reportsOf(org, agentId).some(([, report]) => report.privateTo === null))) {
    throw Refused.conflict('private_manager', 'A private agent cannot manage an agent that the workspace sees.');
  }
}
