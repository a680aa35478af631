import { Group, Text, TextInput } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { AgentList } from '../agents/agent-list';
import { BasicFields } from '../agents/basic-fields';
import {
  AutocompleteField,
  CheckboxesField,
  FieldGrid,
  SelectField,
  SwitchField,
  TextareaField,
  TextField,
} from '../forms/fields';
import { fieldError, useField } from '../forms/form';
import { FormDialogButton } from '../forms/form-dialog';
import { useAsOf } from '../past/as-of';
import { useSession } from '../session/session';
import { IconButton } from '../ui/icon-button';
import { Panel } from '../ui/panel';
import { Preformatted } from '../ui/text';
import type { Agent } from './draft';

const SELF_EDITABLE = {
  persona: 'Persona',
  identity: 'Traits',
  onboarding: 'Onboarding',
  sections: 'Sections',
};

export function IdentityTab({ agent }: { agent: Agent }): ReactNode {
  const isCreator = useSession().me.subject === agent.createdBy.id;
  const [asOf] = useAsOf();
  const mayPropose = useField<boolean>('selfEdit.enabled').value;
  return (
    <>
      <Panel title="Identity" about="Who this agent is, and where it stands in the company.">
        <BasicFields agentId={agent.id} />
        <TextareaField path="description" label="Description" blank="null" rows={2} />
        <FieldGrid>
          <SelectField
            path="visibility"
            label="Visibility"
            description="Only its creator changes this."
            disabled={!isCreator}
            choices={{ workspace: 'Everyone in the workspace', private: 'Private' }}
          />
          <TextField path="agentMdPath" label="File path" />
        </FieldGrid>
      </Panel>
      <Panel title="Reports">
        <AgentList filter={{ reportsTo: agent.id, asOf }} none="No agent reports to it." />
      </Panel>
      <Traits />
      <Panel title="Self-edits" about="A proposal changes nothing until a person approves it.">
        <SwitchField path="selfEdit.enabled" label="It may propose edits to itself" />
        {mayPropose && (
          <CheckboxesField
            path="selfEdit.fields"
            label="Which parts"
            choices={SELF_EDITABLE}
            whenAbsent={Object.keys(SELF_EDITABLE)}
          />
        )}
      </Panel>
      {Object.keys(agent.metadata).length > 0 && (
        <Panel title="Metadata" about="Kept as it was given by a file or through the API.">
          <Preformatted>{JSON.stringify(agent.metadata, null, 2)}</Preformatted>
        </Panel>
      )}
    </>
  );
}

/** One form field for the whole map, because its keys are free text and cannot be paths. */
function Traits(): ReactNode {
  const { value: traits, set, error, readOnly } = useField<Record<string, string>>('identity');
  const entries = Object.entries(traits);
  const add = (
    <FormDialogButton
      button={{ label: 'Add trait', variant: 'default', size: 'xs', leftSection: <IconPlus size={14} /> }}
      title="Add a trait"
      action="Add"
      initial={{ key: '', text: '' }}
      submit={({ key: typed, text }) => {
        const key = typed.trim();
        if (Object.hasOwn(traits, key))
          return Promise.reject(fieldError('key', `${key} is a trait already. Edit it in the list.`));
        set({ ...traits, [key]: text });
        return Promise.resolve();
      }}
    >
      <AutocompleteField
        path="key"
        label="Trait"
        suggestions={['displayName', 'language', 'tone']}
        required
        data-autofocus
      />
      <TextField path="text" label="Value" />
    </FormDialogButton>
  );
  return (
    <Panel title="Traits" about="Short facts for the prompt, such as its language and tone." action={!readOnly && add}>
      {entries.map(([key, text]) => (
        <Group key={key} gap="xs" align="end" wrap="nowrap">
          <TextInput
            flex={1}
            label={key}
            value={text}
            readOnly={readOnly}
            error={!!error}
            onChange={({ target }) => set({ ...traits, [key]: target.value })}
          />
          {!readOnly && (
            <IconButton
              icon={IconX}
              label={`Remove ${key}`}
              mb={4}
              onClick={() => set(Object.fromEntries(entries.filter(([other]) => other !== key)))}
            />
          )}
        </Group>
      ))}
      {error && (
        <Text c="var(--bad)" size="xs">
          {error}
        </Text>
      )}
    </Panel>
  );
}
