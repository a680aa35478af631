import { Text } from '@mantine/core';
import type { CallOptions, Schemas } from '@muster/client';
import { IconUsers } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { CheckboxesField, SelectField, TextField } from '../forms/fields';
import { fieldError } from '../forms/form';
import { useSession } from '../session/session';
import { SettingsList } from './settings-list';

type Member = Schemas['Member'];
type Values = Omit<Member, 'version'>;

const KINDS = { human: 'Person', service: 'Service' };
const ROLES: Record<Schemas['Role'], string> = {
  admin: 'Admin',
  editor: 'Editor',
  auditor: 'Auditor',
  runner: 'Runner',
  subscriber: 'Subscriber',
};

export function Members(): ReactNode {
  const { api, me, workspace } = useSession();
  const ws = workspace.id;

  /** `putMember` both adds and edits, so check first that adding will not overwrite an existing member. */
  async function save({ subject: typed, ...body }: Values, member?: Member, options?: CallOptions): Promise<unknown> {
    const subject = member?.subject ?? typed.trim();
    if (!member && (await api.all('listMembers', { ws })).some((each) => each.subject === subject))
      throw fieldError('subject', 'That is a member already. Edit their roles in the list.');
    return api.putMember({ ws, subject, body }, options);
  }

  return (
    <SettingsList<Member, Values>
      title="Members"
      about="People, services and groups from your identity provider."
      noun="member"
      icon={IconUsers}
      from={useFullList('listMembers', { ws })}
      idOf={({ subject }) => subject}
      nameOf={({ subject }) => subject}
      columns={[
        {
          header: 'Subject',
          cell: ({ subject }) => <Text fw={600}>{subject === me.subject ? `${subject} (you)` : subject}</Text>,
        },
        { header: 'Kind', cell: ({ kind }) => KINDS[kind] },
        { header: 'Roles', cell: ({ roles }) => roles.map((role) => ROLES[role]).join(', ') },
      ]}
      valuesOf={(member) => ({
        subject: member?.subject ?? '',
        kind: member?.kind ?? 'human',
        roles: member?.roles ?? ['editor'],
      })}
      save={save}
      remove={({ subject }) => api.deleteMember({ ws, subject })}
      removeWarning="They lose these roles at once. What they did stays on record."
    >
      {(member) => (
        <>
          <TextField
            path="subject"
            label="Subject"
            description="An OIDC subject, or group:<name> for a whole group."
            disabled={!!member}
            required
            data-autofocus
          />
          <SelectField
            path="kind"
            label="Kind"
            description="Only a person decides what is in the inbox."
            choices={KINDS}
          />
          <CheckboxesField
            path="roles"
            label="Roles"
            choices={ROLES}
            description="Editors change agents, auditors read and seal history, runners run agents, and subscribers read the feed."
          />
        </>
      )}
    </SettingsList>
  );
}
