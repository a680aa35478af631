import { Checkbox, Group, NativeSelect } from '@mantine/core';
import type { Schemas } from '@muster/client';
import { IconBan, IconCheck, IconHandStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Agent } from '../agent/draft';
import { useAction } from '../api/mutations';
import { useApiQuery, useFullList } from '../api/queries';
import { useCan, useSession } from '../session/session';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import { Status, type StatusProps } from '../ui/status';
import { TwoLines } from '../ui/text';

type Decision = Schemas['GuardrailDecision'];

export const ACTIONS: Record<Schemas['ActionClass'], string> = {
  gitPush: 'Push to git',
  prCreate: 'Open a pull request',
  prPublish: 'Publish a pull request',
  vendorSyncWrite: 'Write to a tracker',
  networkEgress: 'Reach the network',
};

/** Copied from the server, because the API reports defaults only for an agent and a workspace may have none. */
const DEFAULTS: Record<Schemas['ActionClass'], Decision> = {
  gitPush: 'prompt',
  prCreate: 'prompt',
  prPublish: 'prompt',
  vendorSyncWrite: 'prompt',
  networkEgress: 'allow',
};

const DECISIONS: Record<Decision, StatusProps> = {
  allow: { label: 'Allow', tone: 'good', icon: IconCheck },
  prompt: { label: 'Ask a person', tone: 'warn', icon: IconHandStop },
  deny: { label: 'Deny', tone: 'bad', icon: IconBan },
};

/** Without a decision, there is no rule. */
type Rule = Partial<Schemas['DecisionField']>;

interface Props {
  /** The agent whose rule the row sets. Without one, it sets the workspace's. */
  id?: string;
  actionClass: Schemas['ActionClass'];
  about?: string;
  /** The decision after inheritance. */
  effective: Decision;
  /** The rule at the level that this row sets. */
  stored: Rule | undefined;
}

function RuleRow({ id, actionClass, about, effective, stored }: Props): ReactNode {
  const { api } = useSession();
  const canWrite = useCan('settings:write');
  function write({ decision, locked }: Rule): Promise<unknown> {
    if (!decision)
      return id ? api.deleteAgentGuardrail({ id, actionClass }) : api.deleteWorkspaceGuardrail({ actionClass });
    return id
      ? api.putAgentGuardrail({ id, actionClass, body: { decision } })
      : api.putWorkspaceGuardrail({ actionClass, body: { decision, locked } });
  }
  const save = useAction(write, `Changed the rule for “${ACTIONS[actionClass]}”`, 'guardrails');
  const rule = (save.isPending ? save.variables : stored) ?? {};
  const choices = Object.entries(DECISIONS).map(([value, { label }]) => ({ value, label }));
  return (
    <Group gap="sm">
      <div style={{ flex: '1 1 10rem' }}>
        <TwoLines below={about}>{ACTIONS[actionClass]}</TwoLines>
      </div>
      <Group gap="sm">
        <Status {...DECISIONS[effective]} />
        <NativeSelect
          aria-label={ACTIONS[actionClass]}
          data={[{ value: '', label: id ? 'Inherit' : 'Default' }, ...choices]}
          value={rule.decision ?? ''}
          disabled={!canWrite}
          onChange={({ target }) =>
            save.run({ locked: rule.locked, decision: (target.value || undefined) as Decision | undefined })
          }
        />
        {!id && (
          <Checkbox
            label="Locked"
            aria-label={`Locked: ${actionClass}`}
            checked={!!rule.decision && !!rule.locked}
            disabled={!canWrite || !rule.decision}
            onChange={({ target }) => save.run({ decision: rule.decision, locked: target.checked })}
          />
        )}
      </Group>
    </Group>
  );
}

const SOURCES: Record<string, string> = {
  agent: "By this agent's rule",
  workspace: "By the workspace's rule",
  space: "By a space's rule",
  default: 'By default',
  stop: 'By a stop',
};

export function AgentGuardrails({ agent: { id } }: { agent: Agent }): ReactNode {
  const matrix = useApiQuery('getGuardrailMatrix', { id });
  const rules = useFullList('listGuardrails', {}).data?.filter(
    ({ level, targetId }) => level === 'agent' && targetId === id,
  );
  return (
    <Panel
      title="Guardrails"
      about="What its runtime is told when it asks. An admin's change counts at once, and a space's rule wins over these."
    >
      <Loaded from={matrix}>
        {({ items }) =>
          items.map(({ actionClass, decision, level }) => (
            <RuleRow
              key={actionClass}
              actionClass={actionClass}
              effective={decision}
              about={SOURCES[level] ?? ''}
              id={id}
              stored={level === 'agent' ? { decision } : rules?.find((rule) => rule.actionClass === actionClass)}
            />
          ))
        }
      </Loaded>
    </Panel>
  );
}

export function WorkspaceGuardrails(): ReactNode {
  return (
    <Panel
      title="Guardrails"
      about="They hold wherever neither the agent nor the space has a rule of its own. Where one is locked, those can only be stricter."
    >
      <Loaded from={useFullList('listGuardrails', {})}>
        {(rules) =>
          (Object.keys(ACTIONS) as Schemas['ActionClass'][]).map((actionClass) => {
            const stored = rules.find((rule) => rule.level === 'workspace' && rule.actionClass === actionClass);
            return (
              <RuleRow
                key={actionClass}
                actionClass={actionClass}
                about={actionClass}
                effective={stored?.decision ?? DEFAULTS[actionClass]}
                stored={stored}
              />
            );
          })
        }
      </Loaded>
    </Panel>
  );
}
