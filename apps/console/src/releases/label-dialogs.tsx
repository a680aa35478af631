import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { FieldGrid, TextField } from '../forms/fields';
import { fieldError, useField } from '../forms/form';
import { ConfirmDialog, FormDialog } from '../forms/form-dialog';
import { NumberField } from '../forms/number-fields';
import { useSession } from '../session/session';
import { useShownLabel } from './shown-label';

export const AWAITS_REVIEW = 'The label is protected. It changes once a second person approves.';

interface Props {
  /** The agent's id. */
  id: string;
  label: Schemas['Label'];
  onClose: () => void;
}

function outcomeOf({ status }: Schemas['LabelChange']): string {
  return status ? AWAITS_REVIEW : 'Label set';
}

interface Values {
  label: string;
  version: number;
  canary: Partial<Schemas['CanaryFields']>;
}

/** Without `label`, it adds one. */
export function LabelDialog({
  id,
  label,
  latest,
  onClose,
}: Omit<Props, 'label'> & Partial<Props> & { latest: number }): ReactNode {
  const { api } = useSession();
  const [, assertUnchanged] = useShownLabel(id, label);
  const { pins, ...canary } = label?.canary ?? { pins: null };

  async function submit({ label: name, version, canary: trial }: Values): Promise<Schemas['LabelChange']> {
    if (!label && (await api.all('listLabels', { id })).some((each) => each.label === name))
      throw fieldError('label', 'That label exists already. Change it in the list.');
    await assertUnchanged();
    const body = { version, canary: trial.version === undefined ? null : (trial as Schemas['CanaryFields']) };
    return api.putLabel({ id, label: name, body });
  }

  return (
    <FormDialog<Values, Schemas['LabelChange']>
      title={label ? `Change ${label.label}` : 'New label'}
      action="Set label"
      size="lg"
      done={outcomeOf}
      initial={{ label: label?.label ?? '', version: label?.version ?? latest, canary }}
      submit={submit}
      onClose={onClose}
    >
      {!label && <TextField path="label" label="Label" placeholder="production" required data-autofocus />}
      <FieldGrid>
        <NumberField path="version" label="Version" description={`The latest is ${latest}.`} withAsterisk />
        <NumberField
          path="canary.version"
          label="Canary's version"
          blank="absent"
          description="Leave it empty for no canary."
        />
        <CanaryFields />
      </FieldGrid>
      <Text c="dimmed">This also pins the library's skills and the runtime profile as they are now.</Text>
    </FormDialog>
  );
}

function CanaryFields(): ReactNode {
  if (useField('canary.version').value === undefined) return null;
  return (
    <>
      <NumberField path="canary.percent" label="Percentage of runs" blank="absent" withAsterisk />
      <NumberField
        path="canary.maxFailureRate"
        label="Withdraw above this failure rate"
        blank="absent"
        description="From 0 to 1. Leave it empty for never."
      />
      <NumberField path="canary.minRuns" label="Runs before it is judged" blank="absent" />
    </>
  );
}

export function PromoteDialog({ id, label: opened, onClose }: Props): ReactNode {
  const { api } = useSession();
  const [{ label, version, canary }, assertUnchanged] = useShownLabel(id, opened);

  async function promote(): Promise<Schemas['LabelChange']> {
    await assertUnchanged();
    return api.putLabel({ id, label, body: { version: canary?.version ?? version } });
  }

  return (
    <ConfirmDialog
      title={canary ? `Serve version ${canary.version} to all runs of ${label}?` : `${label} has no canary now`}
      action="Promote"
      isDisabled={!canary}
      done={outcomeOf}
      submit={promote}
      onClose={onClose}
    >
      {canary && <Text>It takes the place of version {version}.</Text>}
    </ConfirmDialog>
  );
}

export function RollbackDialog({ id, label: opened, onClose }: Props): ReactNode {
  const { api } = useSession();
  const [{ label, canary, previousVersion }, assertUnchanged] = useShownLabel(id, opened);
  const body = { version: previousVersion ?? undefined };
  return (
    <ConfirmDialog
      title={`Roll ${label} back?`}
      action="Roll back"
      isDestructive
      done={`Rolled ${label} back`}
      isDisabled={previousVersion === null}
      submit={() => assertUnchanged().then(() => api.rollBackLabel({ id, label, body }))}
      onClose={onClose}
    >
      {previousVersion !== null && (
        <Text>
          {canary && `The canary of version ${canary.version} ends. `}All new runs get version {previousVersion} at
          once, as the label served it before. This needs no review.
        </Text>
      )}
    </ConfirmDialog>
  );
}

export function RemoveLabelDialog({ id, label: opened, onClose }: Props): ReactNode {
  const { api } = useSession();
  const [{ label, version }, assertUnchanged] = useShownLabel(id, opened);
  return (
    <ConfirmDialog
      title={`Remove the label ${label}?`}
      action="Remove"
      isDestructive
      done={(pending: unknown) => (pending ? AWAITS_REVIEW : 'Label removed')}
      submit={() => assertUnchanged().then(() => api.deleteLabel({ id, label }))}
      onClose={onClose}
    >
      <Text>It serves version {version}. A runtime that asks for it is refused from then on.</Text>
    </ConfirmDialog>
  );
}
