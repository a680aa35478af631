import type { Input, Schemas } from '@muster/client';
import type { Session } from '../connection/session';
import { Failure } from '../failure';
import { diffLines } from '../output/diff';
import { lifecycle, state, time } from '../output/format';
import { styled } from '../output/terminal';
import { agentLines } from './describe';
import { agentFilter, agentIdOf, findAgent, nameFinder } from './find';

type Query = Input<'listAgents'>;

interface ListOptions extends Pick<Query, 'role' | 'skill' | 'reportsTo' | 'asOf'> {
  search?: string;
  status?: Query['lifecycleStatus'];
  deleted?: boolean;
}

export async function list(session: Session, options: ListOptions): Promise<void> {
  const { api } = session;
  const { search, status, deleted, reportsTo, ...filter } = options;
  const agents = await session.all('listAgents', {
    ...filter,
    q: search,
    lifecycleStatus: status,
    includeDeleted: deleted,
    reportsTo: await agentFilter(api, reportsTo, filter.asOf),
  });
  await session.list(
    agents,
    {
      NAME: ({ name }) => name,
      // A deleted agent can be found only by its id.
      ...(deleted && { ID: ({ id }: Schemas['AgentSummary']) => id }),
      STATUS: (agent) => (agent.deletedAt === null ? lifecycle(agent) : state('deleted')),
      VERSION: ({ version }) => String(version),
      ROLE: ({ role }) => role ?? '-',
      TITLE: ({ title }) => title,
    },
    'No agent matches.',
  );
}

export async function chart(session: Session, { asOf }: { asOf?: string }): Promise<void> {
  await session.list(
    await session.api.all('getOrgChart', { asOf }),
    {
      NAME: ({ name, depth }) => '  '.repeat(depth) + name,
      STATUS: lifecycle,
      TITLE: ({ title }) => title,
    },
    'There are no agents.',
  );
}

export async function show(
  session: Session,
  ref: string,
  n: number | undefined,
  { asOf }: { asOf?: string },
): Promise<void> {
  const { api } = session;
  if (n !== undefined && asOf !== undefined) throw new Failure('usage', 'Give a version or --as-of, and not both.');
  const agent =
    n === undefined
      ? await findAgent(api, ref, asOf)
      : (await api.getVersion({ id: await agentIdOf(api, ref), n })).agent;
  const manager = agent.reportsTo === null || session.isJson ? null : await nameFinder(api)(agent.reportsTo);
  await session.show(agent, agentLines(agent, manager));
}

export async function history(session: Session, ref: string, { limit }: { limit: number }): Promise<void> {
  await session.list(
    await session.newest('listVersions', { id: await agentIdOf(session.api, ref) }, limit),
    {
      VERSION: ({ version }) => String(version),
      TIME: (version) => time(version.time),
      CAUSE: ({ cause, revertedTo }) => (revertedTo === null ? cause : `${cause} to ${revertedTo}`),
      AUTHOR: ({ author, proposedBy }) => (proposedBy ? `${proposedBy.name}, approved by ${author.name}` : author.name),
      CHANGE: changeOf,
    },
    'It has no versions.',
  );
}

function changeOf({ version, message, changedFields }: Schemas['VersionInfo']): string {
  const fields = version === 1 ? '' : changedFields.join(', ');
  return message && fields ? `${message} (${fields})` : message || fields || '-';
}

export async function diff(
  session: Session,
  ref: string,
  n: number | undefined,
  { from }: { from?: number },
): Promise<void> {
  const { id, name, version } = await findAgent(session.api, ref);
  const found = await session.api.diffVersions({ id, n: n ?? version, from });
  const lines = diffLines(found);
  await session.show(found, [
    styled('dim', `${name}, from version ${found.from} to ${found.to}`),
    ...(lines.length > 0 ? lines : ['They are the same.']),
  ]);
}
