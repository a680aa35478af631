import { mapConcurrently } from '@muster/async';
import { Option, type Command } from 'commander';
import { findAgent } from '../agents/find';
import { allowCapRaiseOption, allowSecretsOption, dryRunOption, examples, messageOption } from '../arguments';
import { withSession, type Session } from '../connection/session';
import { EXIT, Failure, failureOf } from '../failure';
import { count, tally } from '../output/format';
import { withProgress } from '../output/progress';
import { styled } from '../output/terminal';
import { findFiles } from './find-files';
import { Importer, type ImportItem, type ImportOptions } from './import-files';
import { itemLines, missingLine } from './import-lines';

interface Options extends ImportOptions {
  root?: string;
  prune?: boolean;
}

export function addImport(muster: Command): void {
  muster
    .command('import')
    .summary('Import agents and skills from files.')
    .description(
      'Import agents and skills from files, and merge them with what was changed in Muster. A file that fails or ' +
        'conflicts changes nothing, and the rest go in. The exit status is 1 after a failure, 5 after a conflict, ' +
        'and 7 if a dry run finds changes.',
    )
    .argument('<paths...>', 'files, and folders to search')
    .option('--root <folder>', 'outside a Git repository: the folder that the files belong to')
    .option('--source <name>', "what to call the files' repository or folder (default: its remote, or its path)")
    .option('--former-source <name>', 'what it was called before it was renamed or moved')
    .option('--into <agent>', 'merge one file into this agent, wherever the agent came from')
    .addOption(new Option('--prefer <side>', 'the side that wins a conflict').choices(['file', 'muster']))
    .option('--prune', 'archive the agents whose files are gone from the named folders')
    .addOption(dryRunOption())
    .addOption(allowCapRaiseOption())
    .addOption(allowSecretsOption())
    .addOption(messageOption())
    .addHelpText(
      'after',
      examples('import .claude/agents --dry-run', 'import . --prune', 'import scout.md --into scout'),
    )
    .action(withSession(importFiles));
}

async function importFiles(session: Session, paths: string[], options: Options): Promise<void> {
  const { dryRun = false, root, prune = false } = options;
  const sources = await withProgress('Looking for files', () => findFiles(paths, root));
  const [bundles, skipped] = [sources.flatMap((each) => each.bundles), sources.flatMap((each) => each.skipped)];
  if (bundles.length === 0 && !prune)
    throw new Failure('not_found', `There is no agent file in ${paths.join(', ')}.`).withHints(
      ...skipped.slice(0, 10).map(({ path, reason }) => `${path} ${reason}.`),
    );
  if (options.source !== undefined && sources.length > 1)
    throw new Failure('usage', 'With --source, the files must be in one folder. Name it with --root.');
  if (options.into !== undefined && (bundles.length > 1 || bundles[0]?.kind !== 'agent'))
    throw new Failure('usage', "--into takes one agent's file.");
  const into = options.into === undefined ? undefined : (await findAgent(session.api, options.into)).id;

  const { items, missing, requests } = await withProgress('Reading the files', async (report) => {
    const importer = new Importer(session.longRunningApi, { ...options, into }, report);
    await importer.run(sources).catch((error: unknown) => {
      throw importer.requests > 0 && !dryRun ? failureOf(error).withHints('It is safe to import again.') : error;
    });
    return importer;
  });

  const has = (outcome: ImportItem['outcome']): boolean => items.some((item) => item.outcome === outcome);
  // A file that failed may be one that was moved, whose agent must stay.
  const isPruning = prune && !has('failed');
  const pruned = isPruning ? missing.flatMap(({ agentId }) => agentId ?? []) : [];
  if (!dryRun) await mapConcurrently(pruned, (id) => session.api.archiveAgent({ id }));

  if (has('failed')) process.exitCode = EXIT.failed;
  else if (has('conflict')) process.exitCode = EXIT.conflict;
  else if (dryRun && (has('created') || has('updated') || pruned.length > 0)) process.exitCode = EXIT.changes;

  const notes: [applies: boolean, note: string][] = [
    [has('conflict'), 'To settle a conflict, edit either side, or import with --prefer file or --prefer muster.'],
    [
      items.some(
        ({ outcome, warnings }) => outcome === 'created' && warnings.some((text) => text.includes('came from')),
      ),
      'If those are the same files, use --former-source for a source that has a new name, or --into for one copy.',
    ],
    [
      !isPruning && missing.some(({ kind }) => kind === 'agent'),
      prune ? 'Nothing was pruned, because a file failed.' : 'To archive the agents whose files are gone, add --prune.',
    ],
    [
      dryRun && requests > 1,
      `It took ${requests} requests, and a dry run sees no new managers or names from one in the next.`,
    ],
  ];
  await session.show({ items, skipped, missing, pruned, dryRun }, [
    ...items.flatMap((item) => itemLines(item, dryRun)),
    ...missing.map((file) => missingLine(file, isPruning)),
    ...skipped.map(({ path, reason }) => styled('dim', `skipped   ${path} ${reason}`)),
    `${count(items.length, 'file')}: ${tally(items) || 'none to import'}.${missing.length > 0 ? ` ${missing.length} gone, ${pruned.length} archived.` : ''}${dryRun ? ' This was a dry run, and nothing was changed.' : ''}`,
    ...notes.flatMap(([applies, note]) => (applies ? note : [])),
  ]);
}
