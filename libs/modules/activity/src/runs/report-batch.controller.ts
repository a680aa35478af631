import { BusController } from '@muster/cqrs';
import { BatchBody, BatchItems, ID, parseItem, problemFor, Reply, singleLine, Text, type Problem } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Directive } from '../stopping/directive';
import type { AddressedReport } from './report-batch.service';
import { ReportRuns } from './run.commands';
import { RunReportFields } from './run.dto';

export const MAX_BATCH_REPORTS = 500;

class BatchedReport extends RunReportFields implements AddressedReport {
  @Text(singleLine(300), { description: "The agent's id, or `@name`." }) agentId!: string;
  @Text(ID) runId!: string;
}

class ReportBatch {
  @BatchItems(BatchedReport, MAX_BATCH_REPORTS) reports!: unknown[];
}

export interface ReportResult extends Partial<Pick<Problem, 'code' | 'detail' | 'errors'>> {
  /** What the report would have got by itself: 200, or the status of the problem that `code` names. */
  status: number;
  /** With 200: whether the run is to go on, once all of the batch's reports for its agent are stored. */
  directive?: Directive;
  /** With 200: where the stored run differs from what was reported. */
  warnings?: string[];
}

export interface ReportResults {
  /** One for each report, in their order. */
  items: ReportResult[];
}

@ApiTags('Runs')
@Controller('v1')
export class ReportBatchController extends BusController {
  @Post('run-reports')
  @Route(`Report up to ${MAX_BATCH_REPORTS} runs of any agents; each report succeeds or fails alone`, {
    access: 'runtime:use',
    runToken: 'also-after-the-run',
  })
  @BatchBody()
  async reportRuns(
    @CurrentCaller() caller: Caller,
    @Body() batch: ReportBatch,
    @Reply() reply: FastifyReply,
  ): Promise<ReportResults> {
    const reports = batch.reports.map((report) => parseItem(BatchedReport, report));
    const outcomes = await this.commands.execute(new ReportRuns({ caller, reports }));
    return {
      items: outcomes.map((outcome, index) => {
        if (!(outcome instanceof Error)) return { status: 200, ...outcome };
        const { status, code, detail, errors } = problemFor(outcome);
        if (status === 403)
          (reply.forbiddenItems ??= []).push({ code, agentRef: (reports[index] as AddressedReport).agentId });
        return { status, code, detail, errors };
      }),
    };
  }
}
