import { Notifier, sleep, untilNextTick } from '@muster/async';
import type { AcknowledgedPositions, Position } from '@muster/event-store';
import { LRUCache } from 'lru-cache';
import type { ProjectionReader } from './projection-reader';

/** Longer than a projector lets a batch grow, so that one which keeps up holds nobody back. */
export const WINDOW_MS = 750;

/** A projector that has not moved for this long is down or stuck, and slower writes would not help it. */
export const STALLED_MS = 3_000;

const POLL_MS = 50;
const REMEMBERED_CHECKPOINTS = 256;

type Backlog = Pick<ProjectionReader, 'checkpointsBefore'>;

interface Window {
  openedAt: number;
  /** The workspace's latest write when the window opened. */
  position: Position;
  isChecking: boolean;
  /** Set while writers must wait. */
  reopened?: Notifier;
}

/**
 * Keeps writers from outrunning the projectors, which would fail reads. Time is cut into windows, and a workspace's
 * writers wait while what it wrote before the previous window has not been projected.
 */
export class WriteThrottle {
  private readonly windows = new Map<string, Window>();
  private readonly firstSeenAt = new Map<Backlog, LRUCache<Position, number>>();

  constructor(private readonly acknowledged: Pick<AcknowledgedPositions, 'newestIn'>) {}

  watch(projection: Backlog): void {
    this.firstSeenAt.set(
      projection,
      new LRUCache({ max: REMEMBERED_CHECKPOINTS, memoMethod: () => performance.now() }),
    );
  }

  /** Never fails, and returns undefined if there is no need to wait. */
  admit(workspaceId: string, maxWaitMs: number): Promise<void> | undefined {
    const window = this.windows.get(workspaceId) ?? this.open(workspaceId);
    if (!window.isChecking && performance.now() - window.openedAt >= WINDOW_MS) void this.check(workspaceId, window);
    return window.reopened?.wait(maxWaitMs);
  }

  private open(workspaceId: string): Window {
    const position = this.acknowledged.newestIn(workspaceId);
    const window = { openedAt: performance.now(), position, isChecking: false };
    this.windows.set(workspaceId, window);
    return window;
  }

  private async check(workspaceId: string, window: Window): Promise<void> {
    window.isChecking = true;
    const waits = [...this.firstSeenAt].map(async ([projection, firstSeenAt]) => {
      const isMoving = (checkpoint: Position): boolean => performance.now() - firstSeenAt.memo(checkpoint) < STALLED_MS;
      while ((await projection.checkpointsBefore(window.position, workspaceId)).filter(isMoving).length > 0) {
        window.reopened ??= new Notifier();
        await sleep(untilNextTick(POLL_MS));
      }
    });
    await Promise.allSettled(waits);
    this.open(workspaceId);
    window.reopened?.notify();
  }
}
