import { Code } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconGitBranch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { FieldGrid, TextField } from '../forms/fields';
import { useSession } from '../session/session';
import { TwoLines } from '../ui/text';
import { SettingsList } from './settings-list';

export function GitRemotes(): ReactNode {
  const { api, workspace } = useSession();
  return (
    <SettingsList<Schemas['GitRemote'], Schemas['NewGitRemote']>
      title="Git remotes"
      about="Runs clone and push through Muster with their run token. Muster keeps the password, and holds each push to the guardrails."
      noun="remote"
      icon={IconGitBranch}
      from={useFullList('listGitRemotes', {})}
      idOf={({ id }) => id}
      nameOf={({ id }) => id}
      columns={[
        { header: 'Remote', cell: ({ id, url }) => <TwoLines below={url}>{id}</TwoLines> },
        {
          header: 'Runs use',
          cell: ({ id }) => (
            <Code style={{ overflowWrap: 'anywhere' }}>{`${location.origin}/git/${workspace.id}/${id}`}</Code>
          ),
        },
        { header: 'Password', cell: ({ hasPassword }) => (hasPassword ? 'In the vault' : 'None') },
      ]}
      valuesOf={(remote) => ({ url: remote?.url ?? '', username: remote?.username })}
      save={(body, remote, options) =>
        remote ? api.putGitRemote({ remoteId: remote.id, body }, options) : api.createGitRemote({ body })
      }
      remove={({ id }) => api.deleteGitRemote({ remoteId: id })}
      removeWarning="Runs can no longer clone or push through it, and its password is erased."
    >
      {(remote) => (
        <>
          {!remote && (
            <TextField
              path="id"
              label="Id"
              blank="absent"
              description="It goes in the address that runs use."
              data-autofocus
            />
          )}
          <TextField path="url" label="Address" placeholder="https://" withAsterisk />
          <FieldGrid>
            <TextField path="username" label="Username" blank="absent" />
            <TextField
              path="password"
              type="password"
              label="Password or token"
              blank="absent"
              description={remote?.hasPassword && 'Leave it empty to keep the stored one, unless the address changes.'}
            />
          </FieldGrid>
        </>
      )}
    </SettingsList>
  );
}
