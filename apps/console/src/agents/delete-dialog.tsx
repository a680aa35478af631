import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { FormDialog } from '../forms/form-dialog';
import { useSession } from '../session/session';
import { AgentList } from './agent-list';
import { AgentField } from './agent-select';

interface Props {
  agent: { id: string; name: string; reportsTo?: string | null };
  onDone?: () => void;
  onClose: () => void;
}

/** Always asks where the reports go, since the agent can have private ones that the user cannot see. */
export function DeleteDialog({ agent: { id, name, reportsTo }, onDone, onClose }: Props): ReactNode {
  const { api } = useSession();
  return (
    <FormDialog
      title={`Delete ${name}?`}
      action="Delete"
      isDestructive
      initial={{ reassignTo: reportsTo ?? null }}
      submit={({ reassignTo }) => api.deleteAgent({ id, reassignTo: reassignTo ?? 'none' })}
      done={`Deleted ${name}`}
      onDone={onDone}
      onClose={onClose}
    >
      <Text>
        This frees its name and ends its tokens, and cannot be undone. Its versions, runs and spend stay on record.
      </Text>
      <AgentList filter={{ reportsTo: id }} lead="Its reports:" none="No agent that you can see reports to it." />
      <AgentField
        path="reassignTo"
        label="Its reports go to"
        description="So does any private agent that reports to it."
        blank="null"
        placeholder="Nobody"
        except={id}
      />
    </FormDialog>
  );
}
