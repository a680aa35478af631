import { Code } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconTerminal2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { FieldGrid, SelectField, TagsField, TextareaField, TextField } from '../forms/fields';
import { useSession } from '../session/session';
import { TwoLines } from '../ui/text';
import { SettingsList } from './settings-list';

type Profile = Schemas['RuntimeProfile'];

const PROTOCOLS: Record<Profile['protocolFamily'], string> = {
  claude: 'Claude',
  acp: 'ACP',
  pi: 'Pi',
  codex: 'Codex',
  cli: 'Command line',
};

export function RuntimeProfiles(): ReactNode {
  const { api } = useSession();
  return (
    <SettingsList<Profile, Schemas['RuntimeProfileFields']>
      title="Runtime profiles"
      about="How a runtime starts an agent. Muster hands them over, and never runs one."
      noun="profile"
      icon={IconTerminal2}
      from={useFullList('listRuntimeProfiles', {})}
      idOf={({ id }) => id}
      nameOf={({ name }) => name}
      columns={[
        {
          header: 'Profile',
          cell: ({ name, description }) => <TwoLines below={description}>{name}</TwoLines>,
        },
        { header: 'Protocol', cell: ({ protocolFamily }) => PROTOCOLS[protocolFamily] },
        {
          header: 'Command',
          cell: ({ command, fixedArgs }) => <Code>{[command, ...fixedArgs].join(' ')}</Code>,
        },
      ]}
      valuesOf={(profile) => profile ?? { name: '', protocolFamily: 'cli', command: '' }}
      save={(body, profile, options) =>
        profile ? api.putRuntimeProfile({ profileId: profile.id, body }, options) : api.createRuntimeProfile({ body })
      }
      remove={({ id }) => api.deleteRuntimeProfile({ profileId: id })}
      usersOf={({ id }) => ({ runtimeProfileId: id })}
      removeWarning="A profile can be removed only while no agent uses it."
    >
      <FieldGrid>
        <TextField path="name" label="Name" withAsterisk data-autofocus />
        <SelectField path="protocolFamily" label="Protocol" choices={PROTOCOLS} />
      </FieldGrid>
      <TextField path="command" label="Command" withAsterisk />
      <TagsField
        path="fixedArgs"
        label="Arguments"
        description="Press Enter after each."
        allowDuplicates
        splitChars={[]}
      />
      <TextareaField path="description" label="Description" blank="null" rows={2} />
    </SettingsList>
  );
}
