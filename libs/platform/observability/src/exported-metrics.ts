import { metrics, type Observable } from '@opentelemetry/api';
import { Counter, Gauge, Histogram, type HistogramConfiguration, type Registry } from 'prom-client';

const METER = 'muster';

/** A histogram for both `/metrics` and OpenTelemetry, which cannot take one over from its totals. */
export class Durations<Label extends string> {
  private readonly scraped;
  private readonly exported;

  constructor(configuration: HistogramConfiguration<Label>) {
    const { name, help: description, buckets: explicitBucketBoundaries } = configuration;
    this.scraped = new Histogram(configuration);
    this.exported = metrics
      .getMeter(METER)
      .createHistogram(name, { description, unit: 's', advice: { explicitBucketBoundaries } });
  }

  observe(labels: Record<Label, string | number>, seconds: number): void {
    this.scraped.observe(labels, seconds);
    this.exported.record(seconds, labels);
  }
}

/** Gives OpenTelemetry the registry's counters and gauges under the same names. With no exporter, nothing is called. */
export function exportRegistry(registry: Registry, refresh: () => Promise<void>): void {
  const meter = metrics.getMeter(METER);
  const mirrors = new Map<Observable, Counter | Gauge>();
  for (const { name, help: description } of registry.getMetricsAsArray()) {
    const metric = registry.getSingleMetric(name);
    if (metric instanceof Counter) mirrors.set(meter.createObservableCounter(name, { description }), metric);
    else if (metric instanceof Gauge) mirrors.set(meter.createObservableGauge(name, { description }), metric);
  }
  meter.addBatchObservableCallback(
    async (result) => {
      await refresh();
      for (const [instrument, metric] of mirrors)
        for (const { value, labels } of (await metric.get()).values) result.observe(instrument, value, labels);
    },
    [...mirrors.keys()],
  );
}
