import { sleep } from '@muster/async';
import type { Settings } from '@muster/config';
import { StartupError } from '@muster/domain';
import { freePort, offerLocalAccess } from '@muster/local-stack';
import { Health } from '@muster/observability';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { createHttpServer } from './http-server';
import { addressOf, openPlatform, type Platform, type StartOptions } from './platform';
import { Teardown } from './teardown';
import { keepCacheWarm } from './warm-cache';

const DRAIN_MS = 10_000;

export interface Muster {
  url: string;
  app: NestFastifyApplication;
  platform: Platform;
  /** Finishes open requests, releases its leases, and stops the services that it started. */
  stop(): Promise<void>;
}

export async function startMuster(given: Settings, options: StartOptions): Promise<Muster> {
  const teardown = new Teardown();
  const stop = (): Promise<void> =>
    teardown.run((error) => options.logger.warn({ err: error }, 'could not stop cleanly'));
  try {
    // The local provider must know the port before Muster listens on it.
    const settings = { ...given, port: given.port || (await freePort()) };
    const platform = await openPlatform(settings, options, teardown);
    if (settings.roles.includes('api')) await keepCacheWarm(platform, teardown);
    const app = await createHttpServer(platform);
    await app.init();
    platform.projections.start();
    teardown.add(() => platform.projections.stop());
    teardown.add(() => drain(app));
    await listen(app, settings);
    const url = addressOf(settings);
    const { localProvider, folder, logger } = platform;
    if (localProvider) teardown.add(await offerLocalAccess(folder, localProvider, url, logger));
    return { url, app, platform, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Waits while the read models are being built, and no longer if a store is down or a projector has failed. */
export async function untilBuilt(
  { app }: Muster,
  onProgress: (percent: number) => void,
  abort?: AbortSignal,
): Promise<void> {
  const began = performance.now();
  do {
    const { stores, projections, status } = await app.get(Health).readiness();
    const isStuck = Object.values(stores).includes('down') || projections.some(({ state }) => state === 'failed');
    if (status === 'ready' || isStuck) return;
    if (projections.length > 0) onProgress(Math.min(...projections.map(({ percent }) => percent)));
    // Asking takes time from the build, so a long one is asked less often.
  } while (await sleep(Math.min(1_000, 50 + (performance.now() - began) / 50), abort));
}

async function listen(app: NestFastifyApplication, { host, port }: Settings): Promise<void> {
  try {
    await app.listen(port, host);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE' || code === 'EACCES')
      throw new StartupError(`PORT ${port} is in use, or not allowed. Set another.`);
    throw code === undefined ? error : new StartupError(`Cannot listen on HOST ${host} (${code}).`);
  }
}

async function drain(app: NestFastifyApplication): Promise<void> {
  const cutOff = setTimeout(() => app.getHttpServer().closeAllConnections(), DRAIN_MS);
  await app.close().finally(() => clearTimeout(cutOff));
}
