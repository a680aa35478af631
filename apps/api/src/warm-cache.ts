import { sleep, withTimeout } from '@muster/async';
import { WarmStart } from '@muster/event-store';
import type { Platform } from './platform';
import type { Teardown } from './teardown';

/** After a crash, the next start reads at most this much of the log's tail. */
const SAVE_EVERY_MS = 30_000;

const MAX_RESTORE_MS = 15_000;
const MAX_LAST_SAVE_MS = 5_000;

/** Fills the cache of states with what the last process had, and saves it in turn. A failure only leaves it cold. */
export async function keepCacheWarm(platform: Platform, teardown: Teardown): Promise<void> {
  const [warmStart, stopping, { logger }] = [new WarmStart(platform), new AbortController(), platform];
  const warn = (error: unknown): void => logger.warn({ err: error }, 'could not carry the cache over a restart');
  const streams = await warmStart.restore(AbortSignal.timeout(MAX_RESTORE_MS)).catch(warn);
  if (streams) logger.info({ streams }, 'restored the cache of states');

  const saving = (async (): Promise<void> => {
    for (let isRunning = true; isRunning;) {
      isRunning = await sleep(SAVE_EVERY_MS, stopping.signal);
      await warmStart.save().catch(warn);
    }
  })();
  teardown.add(() => {
    stopping.abort();
    return withTimeout(MAX_LAST_SAVE_MS, saving, () => new Error('Saving the cache took too long.')).catch(warn);
  });
}
