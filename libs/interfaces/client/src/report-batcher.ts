import { MusterError } from './errors';
import { isTransient, withRetries } from './retry';
import type { RunAddress } from './run-watchers';
import type { Transport } from './transport';
import type { Answer, Input, Schemas } from './types';

const MAX_REPORTS = 500;

/** A request's body may have 1 MiB. */
const MAX_BYTES = 1_000_000;

/** How long the first report of a batch waits for others. */
const GATHER_MS = 20;

export type ReportResult = Pick<Answer<'reportRun'>, 'directive' | 'warnings'>;

interface Queued extends RunAddress {
  report: Schemas['BatchedReport'];
  bytes: number;
  resolve(result: ReportResult): void;
  reject(error: unknown): void;
}

/** Sends run reports in batches, one batch at a time and in order. */
export class ReportBatcher {
  private readonly queue: Queued[] = [];
  private timer?: ReturnType<typeof setTimeout>;
  private sending?: Promise<void>;

  constructor(private readonly transport: Transport) {}

  add({ id, runId, body }: Input<'reportRun'>): Promise<ReportResult> {
    return new Promise((resolve, reject) => {
      // A copy, since the caller may change its object before the batch leaves.
      const json = JSON.stringify({ ...body, agentId: id, runId });
      const [report, { length: bytes }] = [JSON.parse(json) as Queued['report'], new TextEncoder().encode(`${json},`)];
      this.queue.push({ id, runId, report, bytes, resolve, reject });
      // The timer keeps a program that has nothing left to do from ending before its reports are sent.
      if (!this.sending) this.timer ??= setTimeout(() => void this.flush(), GATHER_MS);
    });
  }

  /** Never rejects: a failure goes to the promise of its report. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.queue.length > 0) this.sending ??= this.sendAll();
    return this.sending ?? Promise.resolve();
  }

  private async sendAll(): Promise<void> {
    while (this.queue.length > 0) await this.sendWithRetries(this.takeBatch());
    this.sending = undefined;
  }

  private takeBatch(): Queued[] {
    let bytes = 0;
    const end = this.queue.findIndex((queued, index) => (bytes += queued.bytes) > MAX_BYTES || index === MAX_REPORTS);
    return this.queue.splice(0, end < 0 ? Infinity : Math.max(1, end));
  }

  /** A report holds totals, so it is safe to send again. Each try sends only those that have no answer yet. */
  private async sendWithRetries(batch: Queued[]): Promise<void> {
    const unanswered = new Set(batch);
    const retry = { retries: this.transport.retries, isSafe: true };
    try {
      await withRetries(() => this.send(unanswered), retry);
    } catch (error) {
      const left = [...unanswered];
      if (left.length > 1 && isAboutSomeReport(error)) await this.sendInHalves(left);
      else for (const queued of left) queued.reject(error);
    }
  }

  private async sendInHalves(batch: Queued[]): Promise<void> {
    const half = Math.ceil(batch.length / 2);
    for (const part of [batch.slice(0, half), batch.slice(half)]) await this.sendWithRetries(part);
  }

  private async send(unanswered: Set<Queued>): Promise<void> {
    const sent = [...unanswered];
    const input = { body: { reports: sent.map(({ report }) => report) } };
    const { body } = await this.transport.send<Answer<'reportRuns'>>('reportRuns', input, { retries: 0 });
    let transient: MusterError | undefined;
    for (const [index, { status, code = '', detail = '', errors, directive, warnings = [] }] of body.items.entries()) {
      const queued = sent[index] as Queued;
      const error = directive ? undefined : new MusterError(status, code, detail, errors);
      if (isTransient(error)) {
        transient = error;
        continue;
      }
      unanswered.delete(queued);
      this.transport.watchers.obey(queued, directive);
      if (directive) queued.resolve({ directive, warnings });
      else queued.reject(error);
    }
    if (transient) throw transient;
  }
}

/** Muster refuses a whole body that is too large or too deep to parse, though one report may be the only cause. */
function isAboutSomeReport(error: unknown): boolean {
  if (!(error instanceof MusterError)) return false;
  return error.status === 413 || error.errors.some(({ path }) => path.startsWith('reports.'));
}
