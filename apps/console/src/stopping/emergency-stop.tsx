import { Group, Text } from '@mantine/core';
import { IconHandStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { TextField } from '../forms/fields';
import { FormDialogButton } from '../forms/form-dialog';
import { useCan, useSession } from '../session/session';
import { dateAndTime } from '../ui/format';
import { Notice } from '../ui/notice';

export function EmergencyStopButton(): ReactNode {
  const { api, workspace } = useSession();
  const stop = useApiQuery('getEmergencyStop', {}).data;
  if (!useCan('settings:write') || stop?.active !== false) return null;
  return (
    <FormDialogButton
      button={{ label: 'Emergency stop', variant: 'default', c: 'var(--bad)', leftSection: <IconHandStop size={16} /> }}
      title={`Stop every agent of ${workspace.name}?`}
      action="Stop all agents"
      isDestructive
      initial={{ reason: '' }}
      submit={(body) => api.startEmergencyStop({ body })}
    >
      <Text>Until an admin lifts this, every run is told to stop, and no run, model call or push is let through.</Text>
      <TextField path="reason" label="Reason" description="Every member sees it." withAsterisk data-autofocus />
    </FormDialogButton>
  );
}

export function EmergencyBanner(): ReactNode {
  const { api, workspace } = useSession();
  const stop = useApiQuery('getEmergencyStop', {}).data;
  if (!stop?.active) return null;
  return (
    <Notice tone="bad" title="The emergency stop is on">
      <Group justify="space-between" gap="xs">
        <Text miw={0}>
          {stop.by?.name} stopped every agent{stop.at && ` on ${dateAndTime(stop.at)}`}: {stop.reason}
        </Text>
        {workspace.permissions.includes('settings:write') && (
          <FormDialogButton
            button={{ label: 'Lift the stop', variant: 'default', size: 'xs' }}
            title="Lift the emergency stop?"
            action="Lift"
            done="The emergency stop is lifted"
            initial={null}
            submit={() => api.liftEmergencyStop()}
          >
            <Text>Agents can work again at once.</Text>
          </FormDialogButton>
        )}
      </Group>
    </Notice>
  );
}
