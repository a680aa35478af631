import type { Schemas } from '@muster/client';
import { IconCpu } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAll } from '../api/reads';
import { FieldGrid, ListField, TextField } from '../forms/fields';
import { NumberField } from '../forms/number-fields';
import { useSession } from '../session/session';
import { count } from '../ui/format';
import { None } from '../ui/time';
import { TwoLines } from '../ui/two-lines';
import { Collection } from './collection';

export function Models(): ReactNode {
  const { api } = useSession();
  return (
    <Collection<Schemas['Model'], Schemas['ModelFields']>
      title="Models"
      about="An agent on a listed model must keep to its effort levels and its window."
      noun="model"
      icon={IconCpu}
      from={useAll('listModels', {})}
      idOf={({ id }) => id}
      nameOf={({ modelId }) => modelId}
      columns={[
        {
          header: 'Model',
          cell: ({ modelId, adapterId }) => <TwoLines below={adapterId}>{modelId}</TwoLines>,
        },
        { header: 'Effort levels', cell: ({ thinkingLevels }) => thinkingLevels.join(', ') || <None /> },
        {
          header: 'Context size',
          cell: ({ contextSize }) => (contextSize ? count(contextSize, 'token') : <None />),
          align: 'end',
        },
      ]}
      valuesOf={(model) => model ?? { adapterId: '', modelId: '' }}
      fields={() => (
        <>
          <FieldGrid>
            <TextField path="adapterId" label="Provider" withAsterisk data-autofocus />
            <TextField path="modelId" label="Model" withAsterisk />
          </FieldGrid>
          <ListField path="thinkingLevels" label="Effort levels" description="Press Enter after each." />
          <NumberField path="contextSize" label="Context size" description="In tokens." />
        </>
      )}
      save={(body, model) => (model ? api.putModel({ entryId: model.id, body }) : api.createModel({ body }))}
      remove={({ id }) => api.deleteModel({ entryId: id })}
      removal="Agents keep the model, and are no longer checked against it."
    />
  );
}
