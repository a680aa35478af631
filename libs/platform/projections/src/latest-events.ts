import { Notifier } from '@muster/async';
import { workspaceOfStream } from '@muster/domain';
import type { LogSubscription, Position, RecordedEvent } from '@muster/event-store';
import type { Partitioning } from './partitioning';

/** Where the latest event is that each partition of a projection has a use for. Nobody need wait for any other. */
export class LatestEvents {
  /** The end of the log when this began to watch it. Any event before that may be of use. */
  private start: Position;
  private inAll: Position[] = [];
  private readonly byWorkspace = new Map<string, Position[]>();
  private readonly arrived: Notifier[];

  constructor(
    private readonly subscription: LogSubscription,
    private readonly partitioning: Partitioning,
  ) {
    this.start = subscription.head.position;
    this.arrived = Array.from({ length: partitioning.count }, () => new Notifier());
    subscription.on('event', (event) => this.add(event));
    subscription.on('reset', () => {
      this.start = subscription.head.position;
      this.inAll = [];
      this.byWorkspace.clear();
    });
  }

  /** The checkpoint at which a partition has all of a workspace's events, or all of anyone's, up to `position`. */
  checkpointCovering(position: Position, partition: number, workspaceId?: string): Position {
    if (this.subscription.head.position < position) return position;
    const latest = (workspaceId === undefined ? this.inAll : this.byWorkspace.get(workspaceId))?.[partition];
    return (latest ?? this.start) < position ? (latest ?? this.start) : position;
  }

  async waitForOneAfter(position: Position, partition: number, timeoutMs: number, abort: AbortSignal): Promise<void> {
    if ((this.inAll[partition] ?? this.start) <= position) await this.arrived[partition]?.wait(timeoutMs, abort);
  }

  private add(event: RecordedEvent): void {
    const partition = this.partitioning.of(event);
    if (partition === undefined) return;
    const workspaceId = workspaceOfStream(event.stream);
    const positions = this.byWorkspace.get(workspaceId) ?? [];
    this.byWorkspace.set(workspaceId, positions);
    positions[partition] = this.inAll[partition] = event.position;
    this.arrived[partition]?.notify();
  }
}
