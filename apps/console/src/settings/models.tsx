import type { Schemas } from '@muster/client';
import { IconCpu } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { FieldGrid, TagsField, TextField } from '../forms/fields';
import { ExactMoneyField, NumberField } from '../forms/number-fields';
import { useSession } from '../session/session';
import type { Column } from '../ui/data-table';
import { count, money } from '../ui/format';
import { TwoLines } from '../ui/text';
import { None } from '../ui/time';
import { SettingsList } from './settings-list';

const PRICES = { input: 'Input', output: 'Output', cachedInput: 'Cached input', cacheWrite: 'Cache write' };

export const MODEL_COLUMN: Column<Schemas['Model']> = {
  header: 'Model',
  cell: ({ modelId, adapterId }) => <TwoLines below={adapterId}>{modelId}</TwoLines>,
};

export const PRICE_COLUMN: Column<Schemas['Model']> = {
  header: 'For a million tokens',
  cell: ({ prices }) =>
    Object.entries(PRICES)
      .flatMap(([kind, label]) => {
        const cents = prices?.[kind as keyof typeof PRICES];
        return typeof cents === 'number' ? `${label} ${money(cents)}` : [];
      })
      .join(', ') || 'The built-in price, if there is one',
};

export function Models(): ReactNode {
  const { api } = useSession();
  return (
    <SettingsList<Schemas['Model'], Schemas['ModelFields']>
      title="Models"
      about="An agent on a listed model must keep to its effort levels and its window."
      noun="model"
      icon={IconCpu}
      from={useFullList('listModels', {})}
      idOf={({ id }) => id}
      nameOf={({ modelId }) => modelId}
      columns={[
        MODEL_COLUMN,
        PRICE_COLUMN,
        { header: 'Effort levels', cell: ({ thinkingLevels }) => thinkingLevels.join(', ') || <None /> },
        {
          header: 'Context size',
          cell: ({ contextSize }) => (contextSize ? count(contextSize, 'token') : <None />),
          align: 'end',
        },
      ]}
      valuesOf={(model) => model ?? { adapterId: '', modelId: '' }}
      save={({ prices, ...fields }, model, options) => {
        const body = { ...fields, prices: Object.keys(prices ?? {}).length > 0 ? prices : null };
        return model ? api.putModel({ entryId: model.id, body }, options) : api.createModel({ body });
      }}
      usersOf={({ modelId }) => ({ modelId })}
      remove={({ id }) => api.deleteModel({ entryId: id })}
      removeWarning="Agents keep the model, and are no longer checked against it or charged its prices."
    >
      <FieldGrid>
        <TextField path="adapterId" label="Provider" withAsterisk data-autofocus />
        <TextField path="modelId" label="Model" withAsterisk />
      </FieldGrid>
      <TagsField path="thinkingLevels" label="Effort levels" description="Press Enter after each." />
      <NumberField path="contextSize" label="Context size" description="In tokens." />
      <FieldGrid>
        {Object.entries(PRICES).map(([kind, label]) => (
          <ExactMoneyField
            key={kind}
            path={`prices.${kind}`}
            label={`${label} price`}
            blank="absent"
            description="For a million tokens."
          />
        ))}
      </FieldGrid>
    </SettingsList>
  );
}
