import type { ModuleManifest } from '@muster/cqrs';
import { Health } from '@muster/observability';
import { OperationsController } from './operations.controller';
import { Scraper } from './scraper.service';
import { WorkspaceMetrics } from './workspace-metrics.service';

export const operationsModule: ModuleManifest = {
  features: [{ controllers: [OperationsController], providers: [Health, Scraper, WorkspaceMetrics] }],
};
