import type { Feature } from '@muster/cqrs';
import { OnboardingService } from './onboarding.service';
import { ReportBatchController } from './report-batch.controller';
import { ReportBatches } from './report-batch.service';
import { RunReceipts } from './run-receipts.service';
import { RunReporter } from './run-reporter.service';
import { RunViews } from './run-view.service';
import { RunCommands } from './run.commands';
import { RunsController } from './run.controller';
import { RunQueries } from './run.queries';

export const runsFeature: Feature = {
  controllers: [RunsController, ReportBatchController],
  providers: [OnboardingService, RunViews, RunReceipts, RunReporter, ReportBatches, RunCommands, RunQueries],
};
