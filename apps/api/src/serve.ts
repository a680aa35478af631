import { once } from 'node:events';
import { PROCESS_ROLES, readSettings } from '@muster/config';
import { OidcIssuer } from '@muster/identity';
import { createLogger } from '@muster/logging';
import { startTelemetry } from '@muster/observability';
import { collectDefaultMetrics } from 'prom-client';
import { openApiOf } from './openapi';
import { startMuster, untilBuilt } from './start';
import { welcome } from './welcome';

const PROGRESS_EVERY_MS = 2_000;

/** Runs Muster until it gets a signal. Messages for people go to standard output, and the log to standard error. */
export async function serve(): Promise<void> {
  const stopping = new AbortController();
  // Not `once`: under npm, one Ctrl-C arrives twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());

  const settings = readSettings(process.env);
  const logger = createLogger(settings.logLevel);
  const say = (message: string): unknown => process.stdout.write(`${message}\n`);
  collectDefaultMetrics();
  const stopTelemetry = await startTelemetry(logger);

  const muster = await startMuster(settings, { logger, progress: (step) => say(`${step}…`) });
  openApiOf(muster.app);
  // Warm up OIDC discovery. If the provider is down, the first request tries again.
  muster.app
    .get(OidcIssuer)
    .endpoints()
    .catch(() => undefined);
  try {
    let saidAt = performance.now();
    const showProgress = (percent: number): void => {
      if (performance.now() - saidAt < PROGRESS_EVERY_MS) return;
      saidAt = performance.now();
      say(`Bringing the read models up to date… ${percent}%`);
    };
    // Other processes may have to do a part of the building, and they may not have started yet.
    if (settings.roles.length === PROCESS_ROLES.length) await untilBuilt(muster, showProgress, stopping.signal);
    if (!stopping.signal.aborted) say(`\n${await welcome(muster)}\n`);
    if (!stopping.signal.aborted) await once(stopping.signal, 'abort');
  } finally {
    await muster.stop();
    await stopTelemetry();
  }
}
