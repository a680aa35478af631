import { readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { printTable } from './stats';

/** A sample counts towards the innermost stack frame that matches one of these. */
const PARTS: [part: string, source: RegExp][] = [
  ['Collecting garbage', /^\(garbage collector\)/],
  ['Writing to sockets', /^writevGeneric |^writeGeneric /],
  ["Node's HTTP", / node:_http/],
  ['Nest, Fastify and hooks', /node_modules\/(@nestjs|fastify|find-my-way)|apps\/api/],
  ['Access, limits and metrics', /modules\/identity|platform\/observability|overload/],
  ['Validation', /platform\/http/],
  ['The log and its client', /event-store\/src\/adapters|node_modules\/(@eventstore|@grpc)| node:internal\/http2/],
  ['Hashes', /^(coveredText|sha256) /],
  ['Deciding, and cached states', /event-store\/src\/streams|\.(commands|controller)\.js|modules\/prompts/],
  ['Projecting', /platform\/projections|\.projection\.js/],
  ['The MongoDB driver', /node_modules\/mongodb/],
];
const ELSE = 'All else';

/** In µs of the monotonic clock, which V8's profiler uses too. */
type Span = [from: number, to: number];

/** Breaks down the main thread's time in each scenario, from the file that `--cpu-prof` writes. */
export class CpuSamples {
  private readonly spans = new Map<string, Span>();
  private readonly shares = new Map<string, Map<string, number>>();

  async during(name: string, work: () => Promise<unknown>): Promise<void> {
    const from = nowUs();
    await work();
    this.spans.set(name, [from, nowUs()]);
  }

  /** Reads the samples for the scenarios that ran since the last call. */
  take(file: string): void {
    const profile = JSON.parse(readFileSync(file, 'utf8')) as Required<Profiler.Profile>;
    for (const [name, span] of this.spans) this.shares.set(name, sharesOf(profile, span));
    this.spans.clear();
  }

  print(): void {
    if (this.shares.size === 0) return;
    const rows = [...PARTS.map(([part]) => part), ELSE].map((part) => [
      part,
      ...[...this.shares.values()].map((shares) => Math.round(100 * (shares.get(part) ?? 0))),
    ]);
    printTable(["Share of Muster's main thread, in %", ...this.shares.keys()], rows);
  }
}

function sharesOf(profile: Required<Profiler.Profile>, [from, to]: Span): Map<string, number> {
  const parts = partsOf(profile.nodes);
  const counts = new Map<string, number>();
  let [time, all] = [profile.startTime, 0];
  for (const [index, id] of profile.samples.entries()) {
    time += profile.timeDeltas[index] ?? 0;
    const part = parts.get(id);
    if (part === undefined || time < from || time > to) continue;
    counts.set(part, (counts.get(part) ?? 0) + 1);
    all++;
  }
  return new Map([...counts].map(([part, count]) => [part, count / all]));
}

/** Maps each call tree node to its part, skipping idle time. The profile lists callers first. */
function partsOf(nodes: Profiler.ProfileNode[]): Map<number, string> {
  const parts = new Map<number, string>();
  for (const { id, callFrame, children = [] } of nodes) {
    const source = `${callFrame.functionName} ${callFrame.url}`;
    const part = PARTS.find(([, pattern]) => pattern.test(source))?.[0] ?? parts.get(id) ?? ELSE;
    for (const node of [id, ...children]) parts.set(node, part);
    if (callFrame.functionName === '(idle)') parts.delete(id);
  }
  return parts;
}

function nowUs(): number {
  return Number(process.hrtime.bigint() / 1_000n);
}
