import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { SwitchField, TagsField, TextField } from '../forms/fields';
import { WorkspaceGuardrails } from '../guardrails/guardrails';
import { useCan, useSession } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { dateAndTime } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { DescriptionList } from '../ui/text';
import { EditDialog } from './edit-dialog';

type Workspace = Schemas['WorkspaceView'];

export function WorkspaceSettings(): ReactNode {
  const ws = useSession().workspace.id;
  const canWrite = useCan('settings:write');
  const canReadRules = useCan('agents:read');
  return (
    <>
      <Loaded from={useApiQuery('getWorkspace', { ws })}>
        {(workspace) => (
          <Panel title="Workspace" action={canWrite && <EditButton workspace={workspace} />}>
            <DescriptionList
              items={{
                Name: workspace.name,
                Id: workspace.id,
                Created: dateAndTime(workspace.createdAt),
                'Your roles': workspace.roles.join(', '),
                'Runs for a paused agent': workspace.refuseDispatchWhenPaused ? 'Refused' : 'Accepted with a warning',
                'Protected labels': workspace.protectedLabels.join(', ') || 'None',
              }}
            />
          </Panel>
        )}
      </Loaded>
      {canReadRules && <WorkspaceGuardrails />}
    </>
  );
}

function EditButton({ workspace }: { workspace: Workspace }): ReactNode {
  const { api } = useSession();
  const ws = workspace.id;
  return (
    <DialogButton label="Edit" variant="default" size="xs">
      {(close) => (
        <EditDialog
          title="Edit the workspace"
          row={workspace}
          valuesOf={({ name, refuseDispatchWhenPaused, protectedLabels }) => ({
            name,
            refuseDispatchWhenPaused,
            protectedLabels,
          })}
          readLatest={() => api.getWorkspace({ ws })}
          save={(body, _, options) => api.patchWorkspace({ ws, body }, options)}
          done={({ releaseRequests }: Workspace) =>
            releaseRequests.length > 0 ? 'Saved. A label stays protected until a second person approves.' : 'Saved'
          }
          onClose={close}
        >
          <TextField path="name" label="Name" withAsterisk data-autofocus />
          <SwitchField
            path="refuseDispatchWhenPaused"
            label="Refuse runs for a paused agent"
            description="Otherwise they are accepted with a warning."
          />
          <TagsField
            path="protectedLabels"
            label="Protected labels"
            description="A second person approves each change to one. Press Enter after each."
          />
        </EditDialog>
      )}
    </DialogButton>
  );
}
