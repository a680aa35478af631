import { mapConcurrently, withTimeout } from '@muster/async';
import { Settings } from '@muster/config';
import { Clock, IdGenerator, messageOf, Refused, type Origin } from '@muster/domain';
import { UndecodableEvent } from '@muster/event-store';
import { Logger } from '@muster/logging';
import { PeriodicJob, type Task } from '@muster/projections';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { HistoryTree } from '../history/history-tree.service';
import { Sealer } from './sealer.service';

const SEAL_AFTER_MS = 60 * 60_000;

/** What is not sealed by then waits for the next process. */
const SHUTDOWN_MS = 5_000;

const END_OF_TIME = '9999';

/** Seals each workspace an hour after its first unsealed change, and at shutdown. */
@Injectable()
export class SealJob extends PeriodicJob implements OnApplicationShutdown {
  readonly name = 'seals';
  private readonly refusedAt = new Map<string, number>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly sealer: Sealer,
    private readonly tree: HistoryTree,
    private readonly clock: Clock,
    private readonly logger: Logger,
    private readonly settings: Settings,
    ids: IdGenerator,
  ) {
    super(ids);
  }

  async findDueTasks(): Promise<Task[]> {
    const dueFrom = this.clock.now().getTime() - SEAL_AFTER_MS;
    const due = this.stopping.signal.aborted ? [] : await this.tree.unsealedSince(new Date(dueFrom).toISOString());
    return due
      .filter((workspaceId) => (this.refusedAt.get(workspaceId) ?? -Infinity) <= dueFrom)
      .map((workspaceId) => (origin) => this.seal(workspaceId, origin, this.stopping.signal));
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    if (!this.settings.roles.includes('reactor')) return;
    const ended = AbortSignal.timeout(SHUTDOWN_MS);
    const sealAll = async (): Promise<void> => {
      const changed = await this.tree.unsealedSince(END_OF_TIME);
      await mapConcurrently(changed, (workspaceId) => this.seal(workspaceId, this.newOrigin(), ended));
    };
    await withTimeout(SHUTDOWN_MS, sealAll(), () => new Error('It took too long.')).catch((error: unknown) =>
      this.logger.warn({ cause: messageOf(error) }, 'could not seal every workspace at shutdown'),
    );
  }

  private async seal(workspaceId: string, origin: Origin, ended: AbortSignal): Promise<void> {
    try {
      await this.sealer.sealChanges(workspaceId, origin, ended);
    } catch (error) {
      if (ended.aborted) return;
      if (!(error instanceof Refused || error instanceof UndecodableEvent)) throw error;
      this.refusedAt.set(workspaceId, this.clock.now().getTime());
      this.logger.error({ workspaceId, cause: error.message }, 'could not seal a workspace');
    }
  }
}
