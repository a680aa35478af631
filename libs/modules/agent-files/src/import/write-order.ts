import type { Org } from '@muster/agents';

/** An agent, and the manager that it will have. */
interface Move {
  agentId: string;
  managerId: string | null;
}

export interface WriteOrder<T> {
  /** Managers come before their reports, so that no intermediate state has a cycle. */
  writable: T[];
  /** For each cycle that the files describe, the placement that would close it. */
  looping: T[];
}

export function writeOrder<T extends Move>(placements: T[], { nodes }: Org): WriteOrder<T> {
  const byId = new Map(placements.map((placement) => [placement.agentId, placement]));
  const presentManager = (id: string): string | null => nodes.get(id)?.reportsTo ?? null;
  const wantedManager = (id: string): string | null => {
    const managerId = byId.get(id)?.managerId;
    return managerId === undefined ? presentManager(id) : managerId;
  };

  const order: WriteOrder<T> = { writable: [], looping: [] };
  const done = new Set<string>();
  const chainAbove = (start: string): string[] => {
    const chain = new Set<string>();
    let id: string | null = start;
    for (; id !== null && !done.has(id) && !chain.has(id); id = wantedManager(id)) chain.add(id);
    if (id === null || done.has(id)) return [...chain];

    const loop = new Set([...chain].slice([...chain].indexOf(id)));
    const closer = placements.find(
      ({ agentId }) => loop.has(agentId) && wantedManager(agentId) !== presentManager(agentId),
    );
    if (!closer) throw new Error('The org has a reporting loop of its own.');
    order.looping.push(closer);
    byId.delete(closer.agentId);
    return chainAbove(start);
  };
  for (const { agentId } of placements) {
    for (const id of chainAbove(agentId).reverse()) {
      done.add(id);
      const placement = byId.get(id);
      if (placement) order.writable.push(placement);
    }
  }
  return order;
}
