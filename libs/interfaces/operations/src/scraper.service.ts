import { exportRegistry, Health, Metrics } from '@muster/observability';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { register as processMetrics } from 'prom-client';
import { WorkspaceMetrics } from './workspace-metrics.service';

/** Brings the gauges up to date whenever Prometheus or OpenTelemetry asks for them. */
@Injectable()
export class Scraper implements OnModuleInit {
  constructor(
    private readonly health: Health,
    private readonly metrics: Metrics,
    private readonly workspaces: WorkspaceMetrics,
  ) {}

  onModuleInit(): void {
    exportRegistry(this.metrics.registry, () => this.refresh());
  }

  async prometheusText(): Promise<string> {
    await this.refresh();
    return (await this.metrics.registry.metrics()) + (await processMetrics.metrics());
  }

  private async refresh(): Promise<void> {
    const [{ stores, projections }] = await Promise.all([this.health.readiness(), this.workspaces.refresh()]);
    this.metrics.observeHealth(stores, projections);
  }
}
