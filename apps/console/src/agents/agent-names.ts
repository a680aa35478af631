import type { Muster, Schemas } from '@muster/client';
import { skipToken, useQuery } from '@tanstack/react-query';
import DataLoader from 'dataloader';
import { useAsOf } from '../past/as-of';
import { useSession } from '../session/session';

type AgentName = Pick<Schemas['AgentSummary'], 'id' | 'name' | 'deletedAt'>;

interface Wanted {
  api: Muster;
  id: string;
  asOf: string | undefined;
}

const MAX_IDS = 100;

/** Asks for all the names of one render in one request. */
const loader = new DataLoader<Wanted, AgentName | null>(
  async (wanted) => {
    const moments = new Map(wanted.map(({ asOf, api }) => [asOf, api]));
    const found = new Map<string | undefined, AgentName[]>();
    for (const [asOf, api] of moments) {
      const ids = wanted.flatMap((each) => (each.asOf === asOf ? each.id : []));
      found.set(asOf, (await api.listAgents({ ids, asOf, includeDeleted: true, limit: MAX_IDS })).items);
    }
    return wanted.map(({ id, asOf }) => found.get(asOf)?.find((agent) => agent.id === id) ?? null);
  },
  { cache: false, maxBatchSize: MAX_IDS },
);

/** The agent at the moment that the page shows, even if deleted. Null if the viewer cannot see it. */
export function useAgentName(id: string | null | undefined): AgentName | null | undefined {
  const { api } = useSession();
  const [asOf] = useAsOf();
  // A filter in the address can hold anything, which must not spoil the request for the other names.
  const isId = typeof id === 'string' && /^[A-Za-z\d][\w.-]{0,63}$/.test(id);
  const { data, error } = useQuery({
    queryKey: ['listAgents', { id, asOf }, 'name'],
    queryFn: isId ? () => loader.load({ api, id, asOf }) : skipToken,
  });
  return data === undefined && (error || !isId) ? null : data;
}

export function labelOf({ name, deletedAt }: AgentName): string {
  return deletedAt ? `${name} (deleted)` : name;
}
