import { Installation } from './installation';
import type { Call } from './load';
import type { Options } from './main';
import { BATCH_REPORTS, promptOf, reportBatches, reports, roundRobin } from './requests';
import type { Stack } from './stack';
import { atMost, printTable, printTargets } from './stats';
import { AGENTS, BATCH_CONNECTIONS } from './workloads';

/** Peaks vary by about this factor even when memory is not growing. */
const FLAT = 1.05;

const LISTS = ['presence', 'agents', 'runs', 'audit'];

interface Minute {
  peakMb: number;
  reports: number;
  reads: number;
  readP99: number;
  failedReads: number;
  shedReports: number;
}

/** Writes as fast as Muster takes reports, singly and in batches, while a few callers read without a pause. */
export async function soak(stack: Stack, { eventStoreUrl, minutes }: Options): Promise<void> {
  const muster = await Installation.withAgents(stack, AGENTS, eventStoreUrl);
  const shed = { single: 0, batched: 0 };
  const batched = reportBatches(AGENTS, 10, () => shed.batched++);
  const [single, prompt] = [reports(AGENTS), roundRobin(AGENTS, promptOf)];
  let count = 0;
  const read = (): Call => {
    const list = LISTS[count++ % (LISTS.length + 1)];
    return list === undefined ? prompt() : { method: 'GET', path: `/v1/admin/${list}` };
  };

  const rows: Minute[] = [];
  while (rows.length < minutes) {
    let [peakMb, failedReads] = [0, 0];
    shed.single = shed.batched = 0;
    const sampling = setInterval(() => (peakMb = Math.max(peakMb, muster.server.residentMb)), 1_000);
    const [singles, batches, reads] = await Promise.all([
      muster.read(single, { seconds: 60, onShed: () => shed.single++ }),
      muster.read(batched, { seconds: 60, connections: BATCH_CONNECTIONS }),
      muster.read(read, { seconds: 60, connections: 4, onShed: () => failedReads++ }),
    ]).finally(() => clearInterval(sampling));
    const written = singles.perSecond + batches.perSecond * (BATCH_REPORTS - shed.batched / batches.count);
    const shedReports = shed.single + shed.batched;
    rows.push({ peakMb, reports: written, reads: reads.perSecond, readP99: reads.p99, failedReads, shedReports });
    console.error(`soak: minute ${rows.length}, ${written.toFixed(0)} reports/s, ${peakMb.toFixed(0)} MB`);
  }
  printTable(
    ['Minute', 'Peak MB', 'Reports a second', 'Reports with 503', 'Reads a second', 'Read p99, ms', 'Reads with 503'],
    rows.map((row, index) => [
      index + 1,
      row.peakMb,
      row.reports,
      row.shedReports,
      row.reads,
      row.readP99,
      row.failedReads,
    ]),
  );
  const peakOf = (some: Minute[]): number => Math.max(...some.map(({ peakMb }) => peakMb));
  const half = Math.floor(minutes / 2);
  const failed = rows.reduce((sum, { failedReads }) => sum + failedReads, 0);
  printTargets([
    atMost("The second half's peak memory / the first's", peakOf(rows.slice(half)) / peakOf(rows.slice(0, half)), FLAT),
    atMost('Reads with 503', failed, 0, 'reads'),
  ]);
}
