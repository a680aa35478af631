import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { AutocompleteField, FieldGrid, SelectField, SwitchField } from '../forms/fields';
import { useField } from '../forms/form';
import { NumberField } from '../forms/number-fields';
import { useAsOf } from '../past/as-of';
import { Panel } from '../ui/panel';

export function ModelTab(): ReactNode {
  const [asOf] = useAsOf();
  const models = useFullList('listModels', { asOf }).data ?? [];
  const profiles = useFullList('listRuntimeProfiles', { asOf }).data ?? [];
  const provider = useField<string | null>('adapterId').value;
  const model = useField<string | null>('modelId').value;
  const offered = models.filter(({ adapterId }) => !provider || adapterId === provider);
  const listed = offered.find(({ modelId }) => modelId === model);
  return (
    <>
      <Panel title="Model" about="The workspace's models are suggested, and any other is accepted.">
        <FieldGrid>
          <AutocompleteField
            path="adapterId"
            label="Provider"
            blank="null"
            suggestions={models.map(({ adapterId }) => adapterId)}
          />
          <AutocompleteField
            path="modelId"
            label="Model"
            blank="null"
            suggestions={offered.map(({ modelId }) => modelId)}
          />
          <AutocompleteField path="effort" label="Effort" blank="null" suggestions={listed?.thinkingLevels ?? []} />
          <NumberField
            path="contextSize"
            label="Context size"
            description={
              listed?.contextSize ? `In tokens, up to ${listed.contextSize.toLocaleString('en')}.` : 'In tokens.'
            }
          />
        </FieldGrid>
      </Panel>
      <Panel title="Runtime" about="How its runs are started and watched.">
        <SelectField
          path="runtimeProfileId"
          label="Runtime profile"
          blank="null"
          choices={Object.fromEntries(profiles.map(({ id, name }) => [id, name]))}
        />
        <FieldGrid>
          <NumberField path="maxConcurrentTasks" label="Capacity" description="Runs at once, as Presence shows it." />
          <NumberField
            path="silenceTimeoutMinutes"
            label="Silence timeout"
            placeholder="15"
            description="Minutes until the watchdog ends a silent run."
          />
        </FieldGrid>
        <SwitchField path="strictMode" label="Strict mode" description="Handed to the runtime." />
      </Panel>
    </>
  );
}
