import { pause } from '@muster/event-log';
import { systemActor, Unavailable, type Ids, type Origin } from '@muster/kernel';
import type { Duty } from '@muster/projections';

const EVERY_MS = 1_000;

/** A duty that looks for what the passing of time has made due. */
export abstract class Patrol implements Duty {
  abstract readonly name: string;

  constructor(private readonly ids: Ids) {}

  async serve(ended: AbortSignal): Promise<void> {
    while (await pause(EVERY_MS, ended)) {
      const id = this.ids.next();
      await this.round({ actor: systemActor(this.name), correlationId: id, causationId: id }).catch(
        (error: unknown) => {
          // As during a rebuild, which health reports. The next round does this one's work.
          if (!(error instanceof Unavailable && error.code === 'read_model_behind')) throw error;
        },
      );
    }
  }

  abstract round(origin: Origin): Promise<void>;
}
