import { useRead } from '../api/reads';

/** The labels of the roles that an agent can have, by their ids. */
export function useRoleChoices(): Record<string, string> {
  const { items = [] } = useRead('listAgentRoles', {}).data ?? {};
  return Object.fromEntries(items.map(({ id, label }) => [id, label]));
}
