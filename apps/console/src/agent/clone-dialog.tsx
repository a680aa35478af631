import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { agentPath } from '../agents/agent-link';
import { TextField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { valueAt, withValue } from '../forms/paths';
import { useCan, useSession } from '../session/session';
import type { Agent } from './draft';

export interface VersionDialogProps {
  agent: Agent;
  version: number;
  onClose: () => void;
}

export function CloneDialog({ agent: { id, name }, version: n, onClose }: VersionDialogProps): ReactNode {
  const { api } = useSession();
  const navigate = useNavigate();
  const isAdmin = useCan('settings:write');

  async function withoutAdminFields(): Promise<Partial<Schemas['CloneFields']>> {
    const { runtime_policy: policy } = (await api.getVersion({ id, n })).agent;
    const elevated = 'interaction.elevated_telegram_user_ids';
    return {
      mail: null,
      budgetPolicyId: null,
      ...(valueAt(policy, elevated) !== undefined && { runtime_policy: withValue(policy, elevated, undefined) }),
    };
  }

  return (
    <FormDialog
      title={`Clone version ${n} of ${name}`}
      action="Clone"
      initial={{ name: `${name}-copy` }}
      submit={async (body) =>
        api.cloneVersion({ id, n, body: { ...(isAdmin ? {} : await withoutAdminFields()), ...body } })
      }
      onDone={(clone) => {
        // Close explicitly, because an unsaved draft may block the navigation.
        onClose();
        void navigate(agentPath(clone.id));
      }}
      onClose={onClose}
    >
      <TextField path="name" label="Name of the clone" withAsterisk data-autofocus />
      <Text c="dimmed">
        It takes no secrets, tokens, runs or spend.
        {!isAdmin && ' Nor does it take what only an admin may set: mail, a budget policy and elevated users.'}
      </Text>
    </FormDialog>
  );
}
