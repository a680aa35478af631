import type { StreamKind } from '@muster/kernel';
import {
  DECISIONS,
  LEVELS,
  ruleIdOf,
  type ActionClass,
  type GuardrailDecision,
  type GuardrailLevel,
  type Rules,
} from './rules';

/** Who acts, and where. */
export interface Situation {
  agentId: string;
  spaceId: string | null;
}

export interface Ruling {
  actionClass: ActionClass;
  decision: GuardrailDecision;
  level: GuardrailLevel | 'default';
  /** Null when the default decides. */
  ruleId: string | null;
}

export interface GuardrailChecked {
  /** The strictest of the rulings. */
  decision: GuardrailDecision;
  decidedBy: Ruling;
  rulings: Ruling[];
  runId: string | null;
  spaceId: string | null;
}

export const checkStream: StreamKind<null, { type: 'GuardrailChecked'; data: GuardrailChecked }> = {
  category: 'guardrailchecks',
  events: {
    GuardrailChecked: {
      summary: ({ rulings, decision }) =>
        `Checked ${rulings.map(({ actionClass }) => actionClass).join(', ')}: ${decision}`,
    },
  },
  initial: null,
  evolve: () => null,
  snapshot: { version: 1, restore: () => null },
};

export function rulingOn(rules: Rules, { agentId, spaceId }: Situation, actionClass: ActionClass): Ruling {
  const targets = { space: spaceId, agent: agentId, workspace: null };
  const [rule] = LEVELS.flatMap(
    (level) => rules.get(ruleIdOf({ level, targetId: targets[level], actionClass })) ?? [],
  );
  return rule
    ? { actionClass, decision: rule.decision, level: rule.level, ruleId: rule.id }
    : {
        actionClass,
        decision: actionClass === 'networkEgress' ? 'allow' : 'prompt',
        level: 'default',
        ruleId: null,
      };
}

/** `actions` must not be empty. */
export function check(
  rules: Rules,
  situation: Situation,
  actions: ActionClass[],
  runId: string | null,
): GuardrailChecked {
  const rulings = [...new Set(actions)].map((action) => rulingOn(rules, situation, action));
  const decidedBy = rulings.reduce((a, b) =>
    DECISIONS.indexOf(b.decision) > DECISIONS.indexOf(a.decision) ? b : a,
  );
  return { decision: decidedBy.decision, decidedBy, rulings, runId, spaceId: situation.spaceId };
}
