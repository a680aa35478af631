import { assertNoNewCredentials } from '@muster/credentials';
import { assertVersion, Refused } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { keysOf, sameJson } from '@muster/json';
import type { Agent, AgentEvent } from '../agent';
import { elevatedUsers } from '../runtime-policy/runtime-policy';
import { callerHasSubject, ownerOf } from '../visibility';
import { assertNoCapRaise, raisedCaps } from './budget-caps';
import { assertValidDefinition, changesBetween, DEFAULT_DEFINITION, type Definition } from './definition';
import type { ProfileEdited, VersionOf } from './definition.events';

export type Author = Pick<Caller, 'actor' | 'roles' | 'alias' | 'message' | 'ifMatch' | 'allowSecrets'>;

export function assertAgentVersion(agent: Agent | undefined, { ifMatch }: Pick<Author, 'ifMatch'>): void {
  assertVersion('agent', agent, ifMatch);
}

export function createAgent(
  taken: Agent | undefined,
  definition: Definition,
  author: Author,
  {
    cause = 'create',
    clonedFrom = null,
    hasPrivateOrigin = false,
  }: { cause?: 'create' | 'import'; clonedFrom?: VersionOf | null; hasPrivateOrigin?: boolean } = {},
): AgentEvent[] {
  if (taken) throw Refused.conflict('id_taken', 'This id is taken. Ids are never reused, not even after a delete.');
  assertAdminFieldsKept(DEFAULT_DEFINITION, definition, author);
  assertValidDefinition(definition);
  if (!author.allowSecrets) assertNoNewCredentials({ ...definition, message: author.message });
  return [
    {
      type: 'AgentCreated',
      data: {
        version: 1,
        cause,
        message: author.message ?? null,
        definition,
        clonedFrom,
        ...(hasPrivateOrigin && { hasPrivateOrigin }),
      },
    },
  ];
}

export function editAgent(
  agent: Agent,
  wanted: Definition,
  author: Author,
  { cause = 'edit', proposalId = null }: Partial<Pick<ProfileEdited, 'cause' | 'proposalId'>> = {},
): AgentEvent[] {
  const next = nextVersion(agent, wanted, author);
  return next ? [{ type: 'ProfileEdited', data: { ...next, cause, proposalId } }] : [];
}

/** A revert is a new version that equals an old one, and is checked like any edit. */
export function revertAgent(
  agent: Agent,
  old: Pick<Agent, 'definition' | 'version'>,
  author: Author,
  { allowCapRaise = false }: { allowCapRaise?: boolean } = {},
): AgentEvent[] {
  const next = nextVersion(agent, old.definition, author);
  if (!allowCapRaise) assertNoCapRaise(agent.definition, old.definition);
  return next ? [{ type: 'AgentReverted', data: { ...next, revertedTo: old.version } }] : [];
}

function nextVersion(
  agent: Agent,
  wanted: Definition,
  author: Author,
): Pick<ProfileEdited, 'version' | 'message' | 'changes'> | undefined {
  const changes = changesBetween(agent.definition, wanted);
  if (keysOf(changes).length === 0) return undefined;
  if ('visibility' in changes && !callerHasSubject(author, ownerOf(agent))) {
    const errors = [{ path: 'visibility', message: "can be changed only by the agent's creator" }];
    throw Refused.forbidden('creator_required', "Only the agent's creator may change its visibility.", errors);
  }
  assertAdminFieldsKept(agent.definition, wanted, author);
  assertValidDefinition(wanted);
  if (!author.allowSecrets) assertNoNewCredentials({ ...changes, message: author.message }, agent.definition);
  return { version: agent.version + 1, message: author.message ?? null, changes };
}

const ADMIN_FIELDS: Record<string, (definition: Definition) => unknown> = {
  mail: ({ mail }) => mail,
  budgetPolicyId: ({ budgetPolicyId }) => budgetPolicyId,
  'runtime_policy.interaction.elevated_telegram_user_ids': (definition) => elevatedUsers(definition.runtime_policy),
};

function assertAdminFieldsKept(before: Definition, after: Definition, { roles }: Author): void {
  if (roles.includes('admin')) return;
  const paths = Object.entries(ADMIN_FIELDS).flatMap(([path, read]) =>
    sameJson(read(before), read(after)) ? [] : path,
  );
  if (paths.length > 0) throw adminRequired(paths);
  const raised = raisedCaps(before, after);
  if (raised.length > 0) throw adminRequired(raised, ['raise or remove', 'raised or removed']);
}

export function adminRequired(paths: string[], [verb, participle] = ['set', 'set']): Refused {
  const errors = paths.map((path) => ({ path, message: `can be ${participle} only by an admin` }));
  return Refused.forbidden('admin_required', `Only an admin may ${verb} ${paths.join(' or ')}.`, errors);
}
