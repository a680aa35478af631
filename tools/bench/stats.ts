export interface Stats {
  count: number;
  perSecond: number;
  p50: number;
  p99: number;
}

export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1] ?? NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export function statsOf(latencies: number[], elapsedMs: number): Stats {
  return {
    count: latencies.length,
    perSecond: (1000 * latencies.length) / elapsedMs,
    p50: percentile(latencies, 0.5),
    p99: percentile(latencies, 0.99),
  };
}

/** Runs a warm-up and then the rounds, and returns medians. Scenarios alternate, so a slow minute affects all. */
export async function runRounds<Name extends string>(
  rounds: number,
  scenarios: Record<Name, () => Promise<Stats>>,
): Promise<Record<Name, Stats>> {
  const names = Object.keys(scenarios) as Name[];
  const measured = new Map(names.map((name) => [name, [] as Stats[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of names) {
      const stats = await scenarios[name]();
      console.error(`${round === 0 ? 'warm-up' : `round ${round}`}: ${name}: ${stats.perSecond.toFixed(0)}/s`);
      if (round > 0) measured.get(name)?.push(stats);
    }
  }
  const medians = [...measured].map(([name, all]) => {
    const of = (key: keyof Stats): number => median(all.map((stats) => stats[key]));
    return [name, { count: of('count'), perSecond: of('perSecond'), p50: of('p50'), p99: of('p99') }];
  });
  return Object.fromEntries(medians) as Record<Name, Stats>;
}

export function formatNumber(value: number): string {
  return value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

export function printTable(head: string[], rows: (string | number)[][]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) =>
    cells.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : cell)).join(' | '),
  );
  console.log(lines.map((line) => `| ${line} |\n`).join(''));
}

export function printRates(stats: Record<string, Stats>, ...more: (string | number)[][]): void {
  const rows = Object.entries(stats).map(([name, { perSecond, p50, p99 }]) => [name, perSecond, p50, p99]);
  printTable(['Work', 'Per second', 'p50, ms', 'p99, ms'], [...rows, ...more]);
}

export function atLeast(what: string, measured: number, target: number, unit = '×'): string[] {
  return [
    what,
    `${formatNumber(measured)} ${unit}`,
    `${target} ${unit} or more`,
    measured >= target ? 'met' : '**missed**',
  ];
}

export function atMost(what: string, measured: number, target: number, unit = '×'): string[] {
  return [
    what,
    `${formatNumber(measured)} ${unit}`,
    `${target} ${unit} or less`,
    measured <= target ? 'met' : '**missed**',
  ];
}

export function printTargets(rows: string[][]): void {
  printTable(['Work', 'Measured', 'Target', 'Result'], rows);
}
