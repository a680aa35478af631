import { randomUUID } from 'node:crypto';
import { logRun, newRun } from '@muster/activity';
import { chunks } from '@muster/async';
import { connect, type Muster } from '@muster/client';
import type { AgentKey } from '@muster/domain';
import { jsonBytes } from '@muster/json';
import { ActivityWriter } from './activity-writer';
import { Installation } from './installation';
import type { Options } from './main';
import type { Stack } from './stack';
import {
  atMost,
  formatNumber,
  median,
  percentile,
  printTable,
  printTargets,
  runRounds,
  statsOf,
  type Stats,
} from './stats';

const LARGE_AGENTS = 100;
const SMALL_EVENTS = 2_000;
const PROOFS = 200;

/** Measures seals and proofs in a large workspace, and what that workspace costs a small one beside it. */
export async function audit(stack: Stack, { eventStoreUrl, events, rounds }: Options): Promise<void> {
  const [alone, beside] = [
    await installationWith(stack, 0, eventStoreUrl),
    await installationWith(stack, events, eventStoreUrl),
  ];
  const large = clientOf(stack, beside.muster, 'bench');

  const sealing = performance.now();
  const seal = await large.issueSeal();
  const sealSeconds = (performance.now() - sealing) / 1000;
  const [latencies, sizes] = [[] as number[], [] as number[]];
  for (const eventId of beside.sampleIds) {
    const asked = performance.now();
    sizes.push(jsonBytes(await large.proveEvent({ eventId })));
    latencies.push(performance.now() - asked);
  }

  const timed = (muster: Installation, work: (small: Muster) => Promise<unknown>) => async (): Promise<Stats> => {
    const [small, times, began] = [clientOf(stack, muster, 'small'), [] as number[], performance.now()];
    while (times.length < 5) {
      const started = performance.now();
      await work(small);
      times.push(performance.now() - started);
    }
    return statsOf(times, performance.now() - began);
  };
  const stats = await runRounds(3 * rounds, {
    'Export, alone': timed(alone.muster, (small) => small.exportAudit()),
    'Export, beside it': timed(beside.muster, (small) => small.exportAudit()),
    'Seal, alone': timed(alone.muster, (small) => small.issueSeal()),
    'Seal, beside it': timed(beside.muster, (small) => small.issueSeal()),
  });
  await Promise.all([alone, beside].map(({ muster }) => muster.server.stop()));

  printTable(
    ['Work', 'p50, ms'],
    [
      [`A seal on request, of ${formatNumber(seal.events)} events`, sealSeconds * 1000],
      ['A proof', median(latencies)],
      ...Object.entries(stats).map(([name, { p50 }]) => [name, p50]),
    ],
  );
  printTargets([
    atMost('A seal', jsonBytes(seal), 2_000, 'bytes'),
    atMost("The largest proof of a run's report", Math.max(...sizes), 4_000, 'bytes'),
    atMost('A proof, p99', percentile(latencies, 0.99), 50, 'ms'),
    atMost(
      "A small workspace's export, beside it to alone",
      stats['Export, beside it'].p50 / stats['Export, alone'].p50,
      1.2,
    ),
    atMost('Its seal, beside it to alone', stats['Seal, beside it'].p50 / stats['Seal, alone'].p50, 1.2),
  ]);
}

function clientOf({ token }: Stack, { server }: Installation, workspace: string): Muster {
  return connect({ url: server.url, token, workspace, retries: 0, timeoutMs: 3_600_000 });
}

/** The small workspace's events lie evenly among the large one's, which is the worst case for reading them. */
async function installationWith(
  stack: Stack,
  largeEvents: number,
  eventStoreUrl: string | undefined,
): Promise<{ muster: Installation; sampleIds: string[] }> {
  const muster = await Installation.withAgents(stack, LARGE_AGENTS, eventStoreUrl);
  await muster.client.createWorkspace({ body: { id: 'small', name: 'Small' } });
  await clientOf(stack, muster, 'small').putAgent({ id: 'agent-0', body: { name: 'agent-0', title: 'Analyst' } });
  await muster.server.stop();

  const log = muster.openLog('own');
  const writer = new ActivityWriter(log);
  const sampleIds: string[] = [];
  for (let step = 0; step < SMALL_EVENTS; step++) {
    const ids = await storeFinishedRuns(
      writer,
      { workspaceId: 'bench', agentId: `agent-${step % LARGE_AGENTS}` },
      largeEvents / SMALL_EVENTS,
    );
    if (step % (SMALL_EVENTS / PROOFS) === 0) sampleIds.push(...ids.slice(-1));
    await storeFinishedRuns(writer, { workspaceId: 'small', agentId: 'agent-0' }, 1);
  }
  await log.close();
  console.error(`Building the read models of ${formatNumber(largeEvents + SMALL_EVENTS)} events`);
  await muster.start();
  return { muster, sampleIds };
}

async function storeFinishedRuns(writer: ActivityWriter, key: AgentKey, count: number): Promise<string[]> {
  const ids: string[] = [];
  for (const runIds of chunks(
    Array.from({ length: count }, () => randomUUID()),
    500,
  )) {
    const time = new Date();
    const events = runIds.flatMap((runId) =>
      logRun({ ...newRun(runId, time), status: 'completed', finishedAt: time.toISOString() }, time),
    );
    ids.push(...(await writer.append(key, events, time)).map(({ id }) => id));
  }
  return ids;
}
