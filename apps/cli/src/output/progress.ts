import { printable } from './terminal';

export type ReportProgress = (step: string) => void;

const BAR_WIDTH = 30;

const ERASE_LINE = '\r\x1b[K';

/** Shows progress on standard error: one updating line on a terminal, and a line every 5 s elsewhere. */
export async function withProgress<T>(first: string, work: (report: ReportProgress) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const startedAt = performance.now();
  let step = first;
  const timer = setInterval(
    () => {
      const line = printable(`${step}… ${Math.floor((performance.now() - startedAt) / 1000)} s`);
      stderr.write(stderr.isTTY ? ERASE_LINE + line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
    },
    stderr.isTTY ? 250 : 5_000,
  );
  try {
    return await work((next) => (step = next));
  } finally {
    clearInterval(timer);
    if (stderr.isTTY) stderr.write(ERASE_LINE);
  }
}

export function progressBar(share: number): string {
  const filled = '#'.repeat(Math.round(share * BAR_WIDTH));
  return `[${filled.padEnd(BAR_WIDTH, '.')}] ${Math.floor(share * 100)}%`;
}
