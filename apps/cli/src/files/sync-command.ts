import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { mapConcurrently } from '@muster/async';
import type { Muster } from '@muster/client';
import { pick } from '@muster/json';
import type { Command } from 'commander';
import { findAgent } from '../agents/find';
import { dryRunOption, examples } from '../arguments';
import { MAX_PAGE, withSession, type Session } from '../connection/session';
import { EXIT, Failure, ignoreNotFound } from '../failure';
import { count, state, tally } from '../output/format';
import { withProgress, type ReportProgress } from '../output/progress';
import { ConfinedFolder } from './confined-folder';
import { syncFolder, type SyncOptions } from './sync-folder';
import { planSync, type SyncedAgent, type SyncedSkill } from './sync-plan';

export function addSync(muster: Command): void {
  muster
    .command('sync')
    .summary('Write AGENTS.md and skill links into a folder.')
    .description(
      'Write <name>/AGENTS.md, its companion files and .agents/skills/<slug> links for each agent that is not archived, and ' +
        'remove what an earlier sync wrote and no longer applies. Nothing outside the folder is touched.',
    )
    .argument('<folder>')
    .option('--agent <agent>', 'only this agent, straight into the folder')
    .option('--force', 'also replace files that sync did not write, or that were changed since')
    .addOption(dryRunOption())
    .addHelpText('after', examples('sync ./team', 'sync . --agent scout'))
    .action(withSession(sync));
}

async function sync(session: Session, folder: string, options: SyncOptions & { agent?: string }): Promise<void> {
  if (folder === '') throw new Failure('usage', 'The name of the folder is empty.');
  if ((await stat(folder).catch(ignoreNotFound))?.isDirectory() === false)
    throw new Failure('usage', `${folder} is not a folder.`);
  const { api } = session;
  const { agent, dryRun = false } = options;
  const { agents, items, unlisted } = await withProgress('Reading the agents', async (report) => {
    const agents = await readAgents(api, agent, report);
    const download = async (sha256: string): Promise<Buffer> =>
      Buffer.from((await api.getFile({ sha256 })).content, 'base64');
    const plan = planSync(agents, await readSkills(api, agents), agent !== undefined, download);
    report('Writing');
    const root = (await realpath(folder).catch(ignoreNotFound)) ?? resolve(folder);
    return { agents, unlisted: plan.unlisted, items: await syncFolder(new ConfinedFolder(root), plan, options) };
  });

  if (items.some(({ outcome }) => outcome === 'failed')) process.exitCode = EXIT.failed;
  await session.show({ items, unlistedSkills: unlisted, dryRun }, [
    ...items
      .filter(({ outcome }) => outcome !== 'unchanged')
      .map(({ path, outcome, error }) => [state(outcome, outcome.padEnd(9)), error ? `${path}: ${error}` : path]),
    ...(unlisted.length > 0 ? [`These skills have no document, and so no link: ${unlisted.join(', ')}.`] : []),
    `${count(agents.length, 'agent')} in ${folder}: ${tally(items) || 'nothing to write'}.` +
      (dryRun ? ' This was a dry run, and nothing was changed.' : ''),
  ]);
}

async function readAgents(api: Muster, only: string | undefined, report: ReportProgress): Promise<SyncedAgent[]> {
  const chosen =
    only === undefined
      ? (await api.all('listAgents', { limit: MAX_PAGE })).filter((agent) => agent.lifecycleStatus !== 'archived')
      : [await findAgent(api, only)];
  let done = 0;
  return mapConcurrently(chosen, async ({ id }) => {
    const [agent, response] = await Promise.all([api.getAgent({ id }), api.response('exportAgent', { id })]);
    report(`Reading ${++done} of ${count(chosen.length, 'agent')}`);
    return {
      ...pick(agent, ['id', 'name', 'skills', 'ownSkills', 'companionFiles']),
      version: Number(response.headers.get('etag')?.replace(/\D/g, '') ?? agent.version),
      agentsMd: Buffer.from(await response.arrayBuffer()).toString(),
    };
  });
}

async function readSkills(api: Muster, agents: SyncedAgent[]): Promise<SyncedSkill[]> {
  const listed = new Set(agents.flatMap(({ skills }) => skills));
  const used = (await api.all('listSkills')).filter(({ id, shared }) => shared || listed.has(id));
  return mapConcurrently(used, async ({ id, shared, files }) => ({
    id,
    shared,
    files,
    skillMd: await api.exportSkill({ slug: id }),
  }));
}
