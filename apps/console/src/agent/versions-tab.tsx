import { Checkbox, Group, NativeSelect, Paper, Pill, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconTag } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useApiQuery, useFullList, usePagedList } from '../api/queries';
import { DiffView } from '../diff/diff-view';
import { AutocompleteField } from '../forms/fields';
import { ConfirmDialog, FormDialogButton } from '../forms/form-dialog';
import { useAsOf } from '../past/as-of';
import { AWAITS_REVIEW, RemoveLabelDialog } from '../releases/label-dialogs';
import { useCan, useSession } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { dateAndTime } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { Status } from '../ui/status';
import { Time } from '../ui/time';
import { useParam } from '../ui/url-state';
import classes from './agent.module.css';
import { authorOf } from './authors';
import { CloneDialog, type VersionDialogProps } from './clone-dialog';
import type { Agent } from './draft';
import { fieldLabel } from './field-labels';

type Version = Schemas['VersionInfo'];

function summaryOf({ cause, version, revertedTo, changedFields }: Version): string {
  if (version === 1) return cause === 'import' ? 'Imported' : 'Created';
  if (revertedTo !== null) return `Reverted to version ${revertedTo}`;
  const verb = cause === 'import' ? 'Imported' : cause === 'self-edit' ? 'Self-edit of' : 'Edited';
  return `${verb} ${changedFields.map((field) => fieldLabel(field).toLowerCase()).join(', ')}`;
}

export function VersionsTab({ agent }: { agent: Agent }): ReactNode {
  const [asOf] = useAsOf();
  const versions = usePagedList('listVersions', { id: agent.id });
  // Labels have no history, so the past shows none.
  const current = useFullList('listLabels', { id: agent.id }, { enabled: !asOf && !agent.deletedAt }).data ?? [];
  const labels = asOf ? [] : current;
  const chosen = Number(useParam('version')[0]) || agent.version;
  const versionSearch = (version: number): string =>
    `?${new URLSearchParams({ version: String(version), ...(asOf && { asOf }) }).toString()}`;
  return (
    <div className={classes.history}>
      <Paper component="nav" aria-label="Versions" className={classes.versions}>
        <Loaded from={versions}>
          {(all) =>
            all
              .filter(({ version }) => version <= agent.version)
              .map((each) => (
                <Link
                  key={each.version}
                  to={versionSearch(each.version)}
                  replace
                  aria-current={each.version === chosen || undefined}
                >
                  <Group gap={6}>
                    <Text fw={600}>Version {each.version}</Text>
                    {labels.map(
                      ({ label, version }) =>
                        version === each.version && <Status key={label} label={label} tone="quiet" icon={IconTag} />,
                    )}
                  </Group>
                  <Text lineClamp={2}>{each.message ?? summaryOf(each)}</Text>
                  <Text size="xs" c="dimmed">
                    {authorOf(each)} · <Time at={each.time} />
                  </Text>
                </Link>
              ))
          }
        </Loaded>
      </Paper>
      <VersionPanel agent={agent} n={chosen} labels={labels} others={versions.data ?? []} />
    </div>
  );
}

interface Props {
  agent: Agent;
  n: number;
  labels: Schemas['Label'][];
}

function VersionPanel({ agent, n, labels, others }: Props & { others: Version[] }): ReactNode {
  const { id } = agent;
  const canWrite = useCan('agents:write') && !agent.deletedAt;
  const [from, setFrom] = useParam('from');
  const version = useApiQuery('getVersion', { id, n }).data;
  const diff = useApiQuery('diffVersions', { id, n, from: Number(from) || undefined });
  const [removing, setRemoving] = useState<Schemas['Label']>();
  const choices = others
    .filter((other) => other.version !== n)
    .map((other) => ({ value: String(other.version), label: `Compared with version ${other.version}` }));
  return (
    <Panel
      title={`Version ${n}`}
      about={version && `${summaryOf(version)} · ${authorOf(version)} · ${dateAndTime(version.time)}`}
      action={canWrite && <Actions agent={agent} n={n} labels={labels} />}
    >
      {version?.message && <Text>{version.message}</Text>}
      <Group gap="xs">
        {choices.length > 0 && (
          <NativeSelect
            aria-label="Compare with"
            size="xs"
            data={[{ value: '', label: 'What this version changed' }, ...choices]}
            value={from ?? ''}
            onChange={({ target }) => setFrom(target.value)}
          />
        )}
        {labels.map(
          (each) =>
            each.version === n && (
              <Pill
                key={each.label}
                withRemoveButton={canWrite}
                onRemove={() => setRemoving(each)}
                removeButtonProps={{
                  'aria-label': `Remove the label ${each.label}`,
                  'aria-hidden': false,
                  tabIndex: 0,
                }}
              >
                {each.label}
              </Pill>
            ),
        )}
      </Group>
      <Loaded from={diff}>{(changes) => <DiffView diff={changes} />}</Loaded>
      {removing && <RemoveLabelDialog id={id} label={removing} onClose={() => setRemoving(undefined)} />}
    </Panel>
  );
}

function Actions({ agent, n, labels }: Props): ReactNode {
  const { id, version: latest } = agent;
  const { api } = useSession();
  return (
    <Group gap="xs">
      <FormDialogButton
        button={{ label: 'Label', variant: 'default', size: 'xs' }}
        title={`Label version ${n}`}
        action="Set label"
        done={({ status }: Schemas['LabelChange']) => (status ? AWAITS_REVIEW : 'Label set')}
        initial={{ label: '' }}
        submit={({ label }) => api.putLabel({ id, label, body: { version: n } })}
      >
        <AutocompleteField
          path="label"
          label="Label"
          description="Runtimes can ask for the prompt by it. A label in use moves here, and its canary ends."
          suggestions={labels.map(({ label }) => label)}
          required
          data-autofocus
        />
      </FormDialogButton>
      <DialogButton label="Clone" variant="default" size="xs">
        {(close) => <CloneDialog agent={agent} version={n} onClose={close} />}
      </DialogButton>
      {n !== latest && (
        <DialogButton label="Revert to this" size="xs">
          {(close) => <RevertDialog agent={agent} version={n} onClose={close} />}
        </DialogButton>
      )}
    </Group>
  );
}

function RevertDialog({ agent: { id, version: latest }, version: n, onClose }: VersionDialogProps): ReactNode {
  const { api } = useSession();
  const diff = useApiQuery('diffVersions', { id, n, from: latest });
  const [allowCapRaise, setAllowCapRaise] = useState(false);
  const isAdmin = useCan('settings:write');
  const isSame = diff.data && diff.data.fields.length + diff.data.sections.length === 0;
  return (
    <ConfirmDialog
      title={`Revert to version ${n}?`}
      size="xl"
      action="Revert"
      isDisabled={isSame !== false}
      done={({ version }: Agent) => (version > latest ? `Reverted to version ${n}` : 'Nothing needed to change')}
      submit={() => api.revertAgent({ id, n, body: { allowCapRaise } }, { ifMatch: latest })}
      onClose={onClose}
    >
      {isSame && (
        <Text>
          Version {latest} already equals version {n}, so there is nothing to revert.
        </Text>
      )}
      {isSame === false && <Text>This makes version {latest + 1}, with these changes. No version is lost.</Text>}
      <Loaded from={diff}>{(changes) => <DiffView diff={changes} />}</Loaded>
      {isAdmin && !isSame && (
        <Checkbox
          label="Allow this to raise or remove a spending cap"
          checked={allowCapRaise}
          onChange={({ target }) => setAllowCapRaise(target.checked)}
        />
      )}
    </ConfirmDialog>
  );
}
