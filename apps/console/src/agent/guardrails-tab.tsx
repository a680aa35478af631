import type { ReactNode } from 'react';
import { useRead } from '../api/reads';
import { useAction } from '../api/writes';
import { RuleRow, type RuleChange } from '../guardrails/rule-row';
import { useSession } from '../session/session';
import { Loaded } from '../ui/loaded';
import { Panel } from '../ui/panel';
import type { Agent } from './draft';

const SOURCES = {
  agent: "By this agent's rule",
  workspace: "By the workspace's rule",
  space: "By a space's rule",
  default: 'By default',
};

export function GuardrailsTab({ agent: { id } }: { agent: Agent }): ReactNode {
  const { api } = useSession();
  const matrix = useRead('getGuardrailMatrix', { id });
  const change = useAction(
    ({ actionClass, decision }: RuleChange) =>
      decision
        ? api.putAgentGuardrail({ id, actionClass, body: { decision } })
        : api.deleteAgentGuardrail({ id, actionClass }),
    'Guardrail changed',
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
              ruling={decision}
              about={SOURCES[level]}
              rule={level === 'agent' ? decision : undefined}
              none="Inherit"
              onChange={change.run}
            />
          ))
        }
      </Loaded>
    </Panel>
  );
}
