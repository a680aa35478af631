import { startCrudService } from './crud-service';
import { Installation } from './installation';
import type { Options } from './main';
import { Profile } from './profile';
import { reports } from './requests';
import type { Stack } from './stack';
import { atLeast, printRates, printTargets, runRounds } from './stats';
import { AGENTS, prepareWorkloads, rebuildRate } from './workloads';

/** Compares Muster with a plain CRUD service, on the work that has targets. */
export async function sideBySide(stack: Stack, options: Options): Promise<void> {
  const { eventStoreUrl, rounds, seconds } = options;
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  await muster.write(reports(AGENTS), { calls: 2 * AGENTS });
  const workloads = await prepareWorkloads(muster, seconds);
  const crud = await startCrudService(stack, muster, seconds);

  const profile = new Profile(stack, options.profile);
  const stats = await runRounds(rounds, {
    ...profile.metered(crud, crud.workloads),
    ...profile.metered(muster, workloads),
  });
  await crud.server.stop();
  const events = await muster.events();
  const rebuilt = await rebuildRate(muster, profile);
  await profile.sample(muster, workloads);
  await profile.sampleRebuild(muster);

  printRates(stats, [`Rebuild of ${events.toLocaleString('en')} events`, rebuilt, '', '']);
  const ratio = (work: keyof typeof workloads, baseline: keyof typeof crud.workloads, target: number): string[] =>
    atLeast(`${work} / ${baseline.toLowerCase()}`, stats[work].perSecond / stats[baseline].perSecond, target);
  printTargets([
    ratio('Prompt fetch', 'Baseline read', 6),
    ratio('Page of presence', 'Baseline page of presence', 1),
    ratio('Page of agents', 'Baseline page of agents', 1),
    ratio('Single reports', 'Baseline write', eventStoreUrl ? 0.8 : 1.5),
    ratio('Reports in batches', 'Baseline write', eventStoreUrl ? 4 : 6),
    ratio('A hold with its settlement', 'Baseline write', eventStoreUrl ? 0.3 : 0.5),
    atLeast('Rebuild / baseline write', rebuilt / stats['Baseline write'].perSecond, 6),
  ]);
  profile.print(rounds);
}
