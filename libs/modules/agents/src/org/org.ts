import { convertedSnapshot, foldCase, type StreamDefinition } from '@muster/domain';
import { pick } from '@muster/json';
import { Map as ImmutableMap, Set as ImmutableSet } from 'immutable';
import type { Agent } from '../agent';
import { privateTo } from '../visibility';
import {
  orgEvents,
  type IntendedAppend,
  type NodeChange,
  type OrgChange,
  type OrgEvent,
  type OrgNode,
  type Resource,
} from './org.events';

export interface Org {
  nodes: ImmutableMap<string, OrgNode>;
  names: ImmutableMap<string, string>;
  resources: ImmutableSet<string>;
  /** The latest intent. This stream does not say whether it was completed. */
  last: { append: IntendedAppend; undo: OrgChange } | null;
}

interface SavedOrg extends Pick<Org, 'last'> {
  seats: [string, OrgNode][];
  names: [string, string][];
  resources: string[];
}

const EMPTY: Org = { nodes: ImmutableMap(), names: ImmutableMap(), resources: ImmutableSet(), last: null };

export const orgStream: StreamDefinition<Org, OrgEvent> = {
  category: 'org',
  events: orgEvents,
  initial: EMPTY,
  evolve(org, event) {
    if (event.type === 'OrgChangeVoided') return undoLastIntent(org);
    const { change, append } = event.data;
    const undo =
      'seat' in change
        ? { ...change, seat: org.nodes.get(change.agentId) ?? null }
        : { ...change, exists: hasResource(org, change) };
    return { ...applyOrgChange(org, change), last: { append, undo } };
  },
  snapshot: convertedSnapshot<Org, SavedOrg>(5, {
    save: ({ nodes, names, resources, last }) => ({
      seats: nodes.toArray(),
      names: names.toArray(),
      resources: resources.toArray(),
      last,
    }),
    restore: ({ seats, names, resources, last }) => ({
      nodes: ImmutableMap(seats),
      names: ImmutableMap(names),
      resources: ImmutableSet(resources),
      last,
    }),
  }),
  // `OrgService` completes the last intent before each decision, so that intent must have been stored.
  unbatched: true,
};

export function undoLastIntent(org: Org): Org {
  return org.last ? { ...applyOrgChange(org, org.last.undo), last: null } : org;
}

export function applyOrgChange(org: Org, change: OrgChange): Org {
  if ('seat' in change) return withNode(org, change);
  return { ...org, resources: org.resources[change.exists ? 'add' : 'delete'](resourceKey(change)) };
}

export function hasResource(org: Org, resource: Resource): boolean {
  return org.resources.has(resourceKey(resource));
}

export function usersOf(org: Org, { field, id }: Resource): string[] {
  return [...org.nodes.filter((node) => node[field] === id).keys()];
}

function resourceKey({ field, id }: Resource): string {
  return `${field}:${id}`;
}

function withNode(org: Org, { agentId, seat: node }: NodeChange): Org {
  const old = org.nodes.get(agentId);
  const names = old ? org.names.delete(foldCase(old.name)) : org.names;
  return node
    ? { ...org, nodes: org.nodes.set(agentId, node), names: names.set(foldCase(node.name), agentId) }
    : { ...org, nodes: org.nodes.delete(agentId), names };
}

export function orgNodeOf(
  agent: Pick<Agent, 'definition' | 'createdBy' | 'takenOverBy' | 'imported' | 'origin' | 'deletedAt'> | undefined,
): OrgNode | null {
  if (agent?.deletedAt !== null) return null;
  const { name, reportsTo, budgetPolicyId, runtimeProfileId, agentMdPath: path } = agent.definition;
  const { imported } = agent;
  const origin = agent.origin && { origin: pick(agent.origin, ['source', 'path']) };
  return { name, reportsTo, privateTo: privateTo(agent), budgetPolicyId, runtimeProfileId, path, imported, ...origin };
}

export function possibleNameHolders(org: Org, name: string): string[] {
  const key = foldCase(name);
  const undo = org.last && 'seat' in org.last.undo ? org.last.undo : undefined;
  return [org.names.get(key), undo?.seat && foldCase(undo.seat.name) === key ? undo.agentId : undefined].filter(
    (agentId) => agentId !== undefined,
  );
}
