import { categoryOf, workspaceOfStream } from '@muster/domain';
import type { Position } from '../event-log';
import { isErasable } from '../log-identity';
import type { LogSubscription } from './log-subscription';

/** How long a read waits for the writes that it must show. */
export const READ_WAIT_MS = 5_000;

type ByCategory = Map<string, Position>;

/** The log position of this process's latest acknowledged writes, by workspace and stream category. Reads wait for it. */
export class AcknowledgedPositions {
  private readonly inAll: ByCategory = new Map();
  private readonly byWorkspace = new Map<string, ByCategory>();
  private floor: Position;

  constructor(subscription: LogSubscription) {
    this.floor = subscription.head.position;
    subscription.on('reset', () => {
      this.floor = subscription.head.position;
      this.inAll.clear();
      this.byWorkspace.clear();
    });
  }

  record(stream: string, position: Position): void {
    if (isErasable(stream)) return;
    const [category, workspaceId] = [categoryOf(stream), workspaceOfStream(stream)];
    const own = this.byWorkspace.get(workspaceId) ?? new Map<string, Position>();
    this.byWorkspace.set(workspaceId, own);
    for (const positions of [own, this.inAll]) positions.set(category, maxPosition(position, positions.get(category)));
  }

  /** Without a workspace, it is about all. */
  latestFor(categories: Iterable<string>, workspaceId?: string): Position {
    const positions = workspaceId === undefined ? this.inAll : this.byWorkspace.get(workspaceId);
    return maxPosition(this.floor, ...[...categories].map((category) => positions?.get(category)));
  }

  newestIn(workspaceId: string): Position {
    return maxPosition(this.floor, ...(this.byWorkspace.get(workspaceId)?.values() ?? []));
  }

  get newest(): Position {
    return maxPosition(this.floor, ...this.inAll.values());
  }
}

export function maxPosition(first: Position, ...others: (Position | undefined)[]): Position {
  return others.reduce<Position>((a, b) => (b !== undefined && b > a ? b : a), first);
}
