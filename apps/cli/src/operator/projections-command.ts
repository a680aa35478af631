import { setTimeout as sleep } from 'node:timers/promises';
import type { Schemas } from '@muster/client';
import type { Command } from 'commander';
import { subcommand } from '../arguments';
import { withSession, type Session } from '../connection/session';
import { Failure, failureOf } from '../failure';
import { count, state } from '../output/format';
import { withProgress } from '../output/progress';
import { describeRebuild } from './rebuild-progress';

type Status = Schemas['ProjectionStatus'];

const POLL_INTERVAL_MS = 250;

export function addProjections(muster: Command): void {
  const projections = subcommand(muster, 'projections', 'Look after the read models.');
  subcommand(projections, 'list', 'List the projections and reactors, with their progress.').action(withSession(list));
  subcommand(
    projections,
    'rebuild <name>',
    'Build a projection anew from the log, beside the live one, and then switch. Reads go on.',
  )
    .option('--no-wait', 'only ask for it')
    .action(withSession(rebuild));
  subcommand(projections, 'cancel <name>', 'Cancel a rebuild. Reads stay on the live projection.').action(
    withSession(cancel),
  );
}

async function list(session: Session): Promise<void> {
  await session.list(
    (await session.api.listProjections()).items,
    {
      NAME: ({ name }) => name,
      KIND: ({ kind }) => kind,
      PARTITIONS: ({ partitions }) => String(partitions),
      STATE: (status) => state(status.state),
      EVENTS: ({ events, percent }) => `${events} (${percent}%)`,
      LAG: ({ lagMs }) => `${lagMs} ms`,
      NOTE: ({ failure, rebuild }) => [failure, rebuild && rebuildNote(rebuild)].filter(Boolean).join(' ') || '-',
    },
    'There are no projections.',
  );
}

function rebuildNote({ percent, isIndexing, failure }: NonNullable<Status['rebuild']>): string {
  if (failure !== null) return `The rebuild fails: ${failure}`;
  return isIndexing ? 'rebuilding, at its indexes' : `rebuilding, at ${percent}%`;
}

async function cancel(session: Session, name: string): Promise<void> {
  await session.show(await session.api.cancelRebuild({ name }), [
    `Any rebuild of ${name} is cancelled. Reads stay on the live projection.`,
  ]);
}

async function rebuild(session: Session, name: string, { wait }: { wait: boolean }): Promise<void> {
  const requested = await session.api.rebuildProjection({ name });
  if (requested.generation === null)
    throw new Failure('failed', `No process in the projector role has built ${name} yet. Start one, and it will.`);
  if (!wait) return session.show(requested, [`${name} is being rebuilt. See \`muster projections list\`.`]);
  const done = await untilRebuilt(session, requested).catch((error: unknown) => {
    throw failureOf(error).withHints(`The server goes on trying. To stop it: muster projections cancel ${name}`);
  });
  if (requested.rebuild && done.generation === requested.generation)
    throw new Failure('failed', `The rebuild of ${name} was cancelled. Reads stay on the live projection.`);
  await session.show(done, [`Rebuilt ${name} from ${count(done.events, 'event')}.`]);
}

function untilRebuilt({ api }: Session, requested: Status): Promise<Status> {
  return withProgress(`Rebuilding ${requested.name}`, async (report) => {
    let status = requested;
    const began = performance.now();
    while (status.rebuild) {
      report(describeRebuild(requested.rebuild ?? status.rebuild, status.rebuild, performance.now() - began));
      await sleep(POLL_INTERVAL_MS);
      const found = (await api.listProjections()).items.find(({ name }) => name === requested.name);
      if (!found) throw new Failure('not_found', `The server no longer has a projection ${requested.name}.`);
      if (found.rebuild?.failure) throw new Failure('failed', `${requested.name} failed: ${found.rebuild.failure}`);
      status = found;
    }
    return status;
  });
}
