import { withTimeout } from '@muster/async';
import { messageOf } from '@muster/domain';
import type { Logger } from '@muster/logging';
import { setGlobalErrorHandler } from '@opentelemetry/core';

/** A collector that is down must not hold up a shutdown. */
const FLUSH_MS = 3_000;

/** Starts OpenTelemetry's SDK, which reads the `OTEL_*` settings. Returns a function that flushes and stops it. */
export async function startTelemetry(logger: Logger): Promise<() => Promise<void>> {
  const [hasTraces, hasMetrics] = [isExported('TRACES'), isExported('METRICS')];
  if (!hasTraces && !hasMetrics) return () => Promise.resolve();

  const { NodeSDK } = await import('@opentelemetry/sdk-node');
  const { defaultResource, resourceFromAttributes } = await import('@opentelemetry/resources');
  const sdk = new NodeSDK({
    resource: defaultResource().merge(resourceFromAttributes({ 'service.name': 'muster' })),
    logRecordProcessors: [],
    ...(!hasTraces && { spanProcessors: [] }),
    ...(!hasMetrics && { metricReaders: [] }),
  });
  const warn = (error: unknown): void => logger.warn({ cause: messageOf(error) }, 'could not export telemetry');
  setGlobalErrorHandler(warn);
  sdk.start();
  return () => withTimeout(FLUSH_MS, sdk.shutdown(), () => new Error('The collector did not answer.')).catch(warn);
}

/** Left to itself, the SDK would send every signal to localhost, asked for or not. */
function isExported(signal: 'TRACES' | 'METRICS'): boolean {
  const names = [`OTEL_${signal}_EXPORTER`, `OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`, 'OTEL_EXPORTER_OTLP_ENDPOINT'];
  return names.some((name) => process.env[name]?.trim());
}
