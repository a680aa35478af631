import type { ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { FieldGrid, SelectField, TextField } from '../forms/fields';
import { AgentField } from './agent-select';

export function useRoleChoices(): Record<string, string> {
  const { items = [] } = useApiQuery('listAgentRoles', {}).data ?? {};
  return Object.fromEntries(items.map(({ id, label }) => [id, label]));
}

/** Without `agentId`, the fields are for a new agent. */
export function BasicFields({ agentId }: { agentId?: string }): ReactNode {
  const blank = agentId ? 'null' : 'absent';
  const whenNew = !agentId && { description: 'Its handle, for @-mentions.', 'data-autofocus': true };
  return (
    <FieldGrid>
      <TextField path="name" label="Name" withAsterisk {...whenNew} />
      <TextField path="title" label="Title" withAsterisk />
      <SelectField path="role" label="Role" blank={blank} choices={useRoleChoices()} />
      <AgentField path="reportsTo" label="Reports to" blank={blank} placeholder="Nobody" except={agentId} />
    </FieldGrid>
  );
}
