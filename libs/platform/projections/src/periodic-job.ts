import { sleep } from '@muster/async';
import { systemActor, Unavailable, type IdGenerator, type Origin } from '@muster/domain';
import { UndecodableEvent } from '@muster/event-store';
import type { HeldLease } from './lease-holder';
import type { LeasedJob } from './projection';

const POLL_INTERVAL_MS = 1_000;

export type Task = (origin: Origin) => Promise<void>;

/** A job that checks every second for work that has become due. */
export abstract class PeriodicJob implements LeasedJob {
  abstract readonly name: string;

  constructor(private readonly ids: IdGenerator) {}

  async run({ ended, reportUnreadable }: HeldLease): Promise<void> {
    while (await sleep(POLL_INTERVAL_MS, ended)) {
      const origin = this.newOrigin();
      for (const task of await this.findDueTasks().catch(noTasksWhileBehind)) {
        if (ended.aborted) return;
        await task(origin).catch((error: unknown) => {
          if (!(error instanceof UndecodableEvent)) throw error;
          reportUnreadable(error.event);
        });
      }
    }
  }

  abstract findDueTasks(): Promise<Task[]>;

  protected newOrigin(): Origin {
    const id = this.ids.next();
    return { actor: systemActor(this.name), correlationId: id, causationId: id };
  }
}

/** The read model is behind, as during a rebuild. A later round does the work. */
function noTasksWhileBehind(error: unknown): Task[] {
  if (error instanceof Unavailable && error.code === 'read_model_behind') return [];
  throw error;
}
