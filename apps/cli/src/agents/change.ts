import type { CallOptions, Schemas } from '@muster/client';
import type { Session } from '../connection/session';
import { Failure } from '../failure';
import { diffLines } from '../output/diff';
import { lifecycle } from '../output/format';
import { definitionOf, warningLines } from './describe';
import { fieldsOf, hasFields, rethrowWithSetHint, type FieldOptions, type Fields } from './fields';
import { agentIdOf, findAgent, managerIdOf, type Agent } from './find';

type WriteOptions = Pick<CallOptions, 'message' | 'ifMatch'> & { allowSecrets?: boolean };

export const LIFECYCLE = {
  pause: { operation: 'pauseAgent', description: 'Stop an agent from being dispatched.' },
  resume: { operation: 'resumeAgent', description: 'End a pause by hand.' },
  archive: { operation: 'archiveAgent', description: 'Put an agent away, out of the presence list.' },
  unarchive: { operation: 'unarchiveAgent', description: 'Bring an agent back from the archive.' },
} as const;

export async function create(session: Session, name: string, options: FieldOptions & WriteOptions): Promise<void> {
  const { api } = session;
  const body = { title: name, ...(await fieldsOf(api, options)), name } as Schemas['AgentFields'];
  const agent = await api
    .createAgent({ body, allowSecrets: options.allowSecrets }, { message: options.message })
    .catch(rethrowWithSetHint(options));
  await session.show(agent, [`Created ${agent.name}, with the id ${agent.id}.`, ...warningLines(agent)]);
}

export async function clone(
  session: Session,
  ref: string,
  name: string,
  options: FieldOptions & WriteOptions & { from?: number },
): Promise<void> {
  const { api } = session;
  const { id, version } = await findAgent(api, ref);
  const n = options.from ?? version;
  const { agent: original } = await api.getVersion({ id, n });
  const body = { ...(await fieldsOf(api, options, definitionOf(original))), name };
  const agent = await api
    .cloneVersion({ id, n, body, allowSecrets: options.allowSecrets }, { message: options.message })
    .catch(rethrowWithSetHint(options));
  await session.show(agent, [
    `Created ${agent.name} from version ${n} of ${original.name}, with the id ${agent.id}.`,
    ...warningLines(agent),
  ]);
}

export async function edit(session: Session, ref: string, options: FieldOptions & WriteOptions): Promise<void> {
  const before = await findAgent(session.api, ref);
  if (before.deletedAt !== null) throw new Failure('not_found', `${before.name} was deleted.`);
  await showChange(session, before, await (hasFields(options) ? patch : editInEditor)(session, before, options));
}

async function patch({ api }: Session, agent: Agent, options: FieldOptions & WriteOptions): Promise<Agent> {
  const { id, version, runtime_policy } = agent;
  const body = await fieldsOf(api, options, { runtime_policy });
  // A patch replaces the whole policy, so use If-Match to avoid overwriting a concurrent change.
  const ifMatch = options.ifMatch ?? ('runtime_policy' in body ? version : undefined);
  return api
    .patchAgent({ id, body, allowSecrets: options.allowSecrets }, { message: options.message, ifMatch })
    .catch(rethrowWithSetHint(options));
}

async function editInEditor(
  { api }: Session,
  agent: Agent,
  { message, ifMatch, allowSecrets }: WriteOptions,
): Promise<Agent> {
  const { id, version } = agent;
  if (ifMatch !== undefined && ifMatch !== version)
    throw new Failure('conflict', `${agent.name} is at version ${version}, and not ${ifMatch}.`);
  const save = async (body: Fields): Promise<Agent> =>
    Object.keys(body).length === 0 ? agent : api.putAgent({ id, body, allowSecrets }, { message, ifMatch: version });
  return (await import('./editor.js')).inEditor(definitionOf(agent), save);
}

export async function revert(
  session: Session,
  ref: string,
  n: number,
  { message, ifMatch, allowCapRaise, allowSecrets }: WriteOptions & { allowCapRaise?: boolean },
): Promise<void> {
  const before = await findAgent(session.api, ref);
  const after = await session.api.revertAgent(
    { id: before.id, n, allowSecrets, body: { allowCapRaise } },
    { message, ifMatch },
  );
  await showChange(session, before, after);
}

async function showChange(session: Session, before: Agent, after: Agent): Promise<void> {
  const { id, name, version } = after;
  if (session.isJson || version === before.version)
    return session.show(after, [`That made no new version. ${name} is still at version ${version}.`]);
  const diff = await session.api.diffVersions({ id, n: version });
  await session.show(after, [...diffLines(diff), '', `${name} is now at version ${version}.`, ...warningLines(after)]);
}

export async function changeLifecycle(
  session: Session,
  ref: string,
  operation: (typeof LIFECYCLE)[keyof typeof LIFECYCLE]['operation'],
): Promise<void> {
  const agent = await session.api[operation]({ id: await agentIdOf(session.api, ref) });
  await session.show(agent, [[`${ref} is `, lifecycle(agent), '.']]);
}

export async function remove(
  session: Session,
  ref: string,
  options: WriteOptions & { reassignTo?: string },
): Promise<void> {
  const { api } = session;
  const id = await agentIdOf(api, ref);
  const reassignTo =
    options.reassignTo === undefined ? undefined : ((await managerIdOf(api, options.reassignTo)) ?? 'none');
  await api.deleteAgent({ id, reassignTo }, { ifMatch: options.ifMatch });
  await session.show({ id, deleted: true }, [`Deleted ${ref}. Its history stays, under the id ${id}.`]);
}
