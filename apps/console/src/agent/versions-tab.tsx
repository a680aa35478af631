import { Group, NativeSelect, Paper, Pill, Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconTag } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAll, usePages, useRead } from '../api/reads';
import { useAction } from '../api/writes';
import { DiffView } from '../diff/diff-view';
import { SuggestField } from '../forms/fields';
import { Confirm, FormDialog } from '../forms/form-dialog';
import { useAsOf } from '../past/as-of';
import { useCan, useSession } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { dateAndTime } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { Status } from '../ui/status';
import { Time } from '../ui/time';
import { useParam } from '../ui/url-state';
import classes from './agent.module.css';
import { CloneDialog } from './clone-dialog';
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
  const versions = usePages('listVersions', { id: agent.id });
  // Labels are not kept by time.
  const labels = useAll('listLabels', { id: agent.id }, { enabled: !asOf && !agent.deletedAt }).data ?? [];
  const chosen = Number(useParam('version')[0]) || agent.version;
  const searchOf = (version: number): string =>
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
                  to={searchOf(each.version)}
                  replace
                  aria-current={each.version === chosen || undefined}
                >
                  <Group gap={6}>
                    <Text fw={600}>Version {each.version}</Text>
                    {labels.map(
                      ({ label, version }) =>
                        version === each.version &&
                        !asOf && <Status key={label} label={label} tone="quiet" icon={IconTag} />,
                    )}
                  </Group>
                  <Text lineClamp={2}>{each.message ?? summaryOf(each)}</Text>
                  <Text size="xs" c="dimmed">
                    {each.author.name} · <Time at={each.time} />
                  </Text>
                </Link>
              ))
          }
        </Loaded>
      </Paper>
      <OneVersion agent={agent} n={chosen} labels={asOf ? [] : labels} others={versions.data ?? []} />
    </div>
  );
}

interface Props {
  agent: Agent;
  n: number;
  labels: Schemas['Label'][];
}

function OneVersion({ agent, n, labels, others }: Props & { others: Version[] }): ReactNode {
  const { id } = agent;
  const { api } = useSession();
  const canWrite = useCan('agents:write') && !agent.deletedAt;
  const [from, setFrom] = useParam('from');
  const version = useRead('getVersion', { id, n }).data;
  const diff = useRead('diffVersions', { id, n, from: Number(from) || undefined });
  const unlabel = useAction((label: string) => api.deleteLabel({ id, label }), 'Label removed');
  const choices = others
    .filter((other) => other.version !== n)
    .map((other) => ({ value: String(other.version), label: `Compared with version ${other.version}` }));
  return (
    <Panel
      title={`Version ${n}`}
      about={version && `${summaryOf(version)} · ${version.author.name} · ${dateAndTime(version.time)}`}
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
          ({ label, version: target }) =>
            target === n && (
              <Pill
                key={label}
                withRemoveButton={canWrite}
                onRemove={() => unlabel.run(label)}
                removeButtonProps={{
                  'aria-label': `Remove the label ${label}`,
                  'aria-hidden': false,
                  tabIndex: 0,
                }}
              >
                {label}
              </Pill>
            ),
        )}
      </Group>
      <Loaded from={diff}>{(changes) => <DiffView diff={changes} />}</Loaded>
    </Panel>
  );
}

function Actions({ agent, n, labels }: Props): ReactNode {
  const { id, version: latest } = agent;
  const { api } = useSession();
  return (
    <Group gap="xs">
      <DialogButton label="Label" variant="default" size="xs">
        {(close) => (
          <FormDialog
            title={`Label version ${n}`}
            action="Set label"
            done="Label set"
            initial={{ label: '' }}
            submit={({ label }) => api.putLabel({ id, label, body: { version: n } })}
            onClose={close}
          >
            <SuggestField
              path="label"
              label="Label"
              description="Runtimes can ask for the prompt by it. A label in use moves here."
              suggestions={labels.map(({ label }) => label)}
              required
              data-autofocus
            />
          </FormDialog>
        )}
      </DialogButton>
      <DialogButton label="Clone" variant="default" size="xs">
        {(close) => <CloneDialog agent={agent} version={n} onClose={close} />}
      </DialogButton>
      {n !== latest && (
        <DialogButton label="Revert to this" size="xs">
          {(close) => <Revert agent={agent} n={n} onClose={close} />}
        </DialogButton>
      )}
    </Group>
  );
}

function Revert({
  agent: { id, version: latest },
  n,
  onClose,
}: {
  agent: Agent;
  n: number;
  onClose: () => void;
}): ReactNode {
  const { api } = useSession();
  const diff = useRead('diffVersions', { id, n, from: latest });
  return (
    <Confirm
      title={`Revert to version ${n}?`}
      size="xl"
      action="Revert"
      done={`Reverted to version ${n}`}
      submit={() => api.revertAgent({ id, n }, { ifMatch: latest })}
      onClose={onClose}
    >
      <Text>This makes version {latest + 1}, with these changes. No version is lost.</Text>
      <Loaded from={diff}>{(changes) => <DiffView diff={changes} />}</Loaded>
    </Confirm>
  );
}
