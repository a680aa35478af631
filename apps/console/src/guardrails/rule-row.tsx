import { Group, NativeSelect } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconBan, IconCheck, IconHandStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useCan } from '../session/session';
import { Status, type Look } from '../ui/status';
import { TwoLines } from '../ui/two-lines';

type Decision = Schemas['GuardrailDecision'];

export const ACTIONS: Record<Schemas['ActionClass'], string> = {
  gitPush: 'Push to git',
  prCreate: 'Open a pull request',
  prPublish: 'Publish a pull request',
  vendorSyncWrite: 'Write to a tracker',
  networkEgress: 'Reach the network',
};

/** What Muster decides where no rule does. The API tells it only for an agent, and a workspace may have none. */
export const DEFAULTS: Record<Schemas['ActionClass'], Decision> = {
  gitPush: 'prompt',
  prCreate: 'prompt',
  prPublish: 'prompt',
  vendorSyncWrite: 'prompt',
  networkEgress: 'allow',
};

const DECISIONS: Record<Decision, Look> = {
  allow: { label: 'Allow', tone: 'good', icon: IconCheck },
  prompt: { label: 'Ask a person', tone: 'warn', icon: IconHandStop },
  deny: { label: 'Deny', tone: 'bad', icon: IconBan },
};

export interface RuleChange {
  actionClass: Schemas['ActionClass'];
  /** Left out to remove the rule. */
  decision?: Decision;
}

interface Props {
  actionClass: Schemas['ActionClass'];
  about?: string;
  /** What is decided in the end. */
  ruling: Decision;
  /** The rule at the level that this row sets. */
  rule?: Decision;
  /** The name of having no rule. */
  none: string;
  onChange: (change: RuleChange) => void;
}

export function RuleRow({ actionClass, about, ruling, rule, none, onChange }: Props): ReactNode {
  const canWrite = useCan('settings:write');
  const choices = Object.entries(DECISIONS).map(([value, { label }]) => ({ value, label }));
  return (
    <Group gap="sm">
      <div style={{ flex: '1 1 10rem' }}>
        <TwoLines below={about}>{ACTIONS[actionClass]}</TwoLines>
      </div>
      <Group gap="sm">
        <Status {...DECISIONS[ruling]} />
        <NativeSelect
          aria-label={ACTIONS[actionClass]}
          data={[{ value: '', label: none }, ...choices]}
          value={rule ?? ''}
          disabled={!canWrite}
          onChange={({ target }) =>
            onChange({ actionClass, decision: (target.value || undefined) as Decision | undefined })
          }
        />
      </Group>
    </Group>
  );
}
