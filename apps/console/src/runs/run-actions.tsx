import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { TextField } from '../forms/fields';
import { FormDialogButton } from '../forms/form-dialog';
import { ExactMoneyField } from '../forms/number-fields';
import { useCan, useSession } from '../session/session';

export function RunActions({ run }: { run: Schemas['RunView'] }): ReactNode {
  const { api } = useSession();
  const [canCancel, canCorrect] = [useCan('runs:cancel'), useCan('settings:write')];
  const target = { id: run.agentId, runId: run.id };
  return (
    <>
      {canCorrect && (
        <FormDialogButton
          button={{ label: 'Correct the cost', variant: 'default' }}
          title="Correct the run's cost"
          action="Correct"
          done="Cost corrected"
          initial={{ costCents: run.costCents, reason: '' }}
          submit={(body) => api.correctRunCost({ ...target, body })}
        >
          <ExactMoneyField path="costCents" label="Its true cost" withAsterisk data-autofocus />
          <TextField
            path="reason"
            label="Reason"
            description="Spend and budget stops follow the new cost."
            withAsterisk
          />
        </FormDialogButton>
      )}
      {canCancel && (run.status === 'pending' || run.status === 'running') && (
        <FormDialogButton
          button={{ label: 'Cancel the run', variant: 'default', c: 'var(--bad)' }}
          title="Cancel this run?"
          action="Cancel it"
          isDestructive
          done={({ cancelled }: Schemas['RunView']) => (cancelled ? 'Run cancelled' : 'The run had already ended')}
          initial={{}}
          submit={(body) => api.cancelRun({ ...target, body })}
        >
          <Text>It and its children are told to stop, and get no more model calls.</Text>
          <TextField path="reason" label="Reason" blank="absent" data-autofocus />
        </FormDialogButton>
      )}
    </>
  );
}
