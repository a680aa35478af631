import type { AgentTarget } from '@muster/agents';
import { CommandOf, Handles } from '@muster/cqrs';
import type { Refused } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { ReportBatches, type AddressedReport, type ReportOutcome } from './report-batch.service';
import { RunReceipts, type ReportReceipt } from './run-receipts.service';
import type { RunReport } from './run-report';
import { RunReporter } from './run-reporter.service';

export class ReportRun extends CommandOf<AgentTarget & { runId: string; report: RunReport }, ReportReceipt>() {}

/** A report that was already refused keeps its place, and its refusal is its outcome. */
export class ReportRuns extends CommandOf<
  { caller: Caller; reports: (AddressedReport | Refused)[] },
  ReportOutcome[]
>() {}

@Injectable()
export class RunCommands {
  constructor(
    private readonly reporter: RunReporter,
    private readonly batches: ReportBatches,
    private readonly receipts: RunReceipts,
  ) {}

  @Handles(ReportRun)
  async reportRun({ caller, ref, runId, report }: ReportRun): Promise<ReportReceipt> {
    const agent = await this.reporter.agentWith(caller, ref, report.version);
    const [stored] = await this.reporter.store(caller, agent, [{ runId, report }]);
    if (stored?.status !== 'fulfilled') throw stored?.reason;
    return this.receipts.after(caller, agent, stored.value.state, stored.value.result);
  }

  @Handles(ReportRuns)
  reportRuns({ caller, reports }: ReportRuns): Promise<ReportOutcome[]> {
    return this.batches.store(caller, reports);
  }
}
