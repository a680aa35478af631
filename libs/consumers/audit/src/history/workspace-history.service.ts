import { EventReader, maxPosition, type Position, type RecordedEvent } from '@muster/event-store';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import type { Leaf } from './history';
import { BLOCK_LEAVES, blockId, historyOf, HistoryProjection, leavesIn } from './history.projection';

/** After this, the log is scanned instead. */
const INDEX_TIMEOUT_MS = 2_000;

const BLOCKS_AT_ONCE = 8;

export interface HistoryOptions {
  /** How many events to pass over. */
  skip?: number;
  /** Told of an event that the index lists and the log no longer has. */
  onLost?: (leaf: Leaf) => void;
}

/** Reads the events that are exported, sealed and verified: always from the log, in its order. */
@Injectable()
export class WorkspaceHistory {
  constructor(
    private readonly reader: EventReader,
    private readonly projections: Projections,
  ) {}

  /** The index says where they are. What it lacks, as while MongoDB is down, is found by reading on through the log. */
  async *events(workspaceId: string, { skip = 0, onLost }: HistoryOptions = {}): AsyncGenerator<RecordedEvent> {
    const indexed = await this.projections.peek(HistoryProjection, INDEX_TIMEOUT_MS, async ({ heads }, checkpoint) => ({
      checkpoint,
      size: (await heads.findOne({ _id: workspaceId }))?.size ?? 0,
    }));
    const { size = 0, checkpoint } = indexed ?? {};
    // Start with the last event that is passed over, so that its position is known.
    let [count, after]: [number, Position | undefined] = [Math.max(0, Math.min(skip, size) - 1), undefined];
    while (count < size) {
      const leaves = (await this.leavesFrom(workspaceId, count)).slice(0, size - count);
      if (leaves.length === 0) break;
      const events = await this.reader.atPositions(leaves.map(({ position }) => position));
      for (const [offset, leaf] of leaves.entries()) {
        const event = events[offset];
        if (event?.id !== leaf.id || historyOf(event) !== workspaceId) onLost?.(leaf);
        else if (count + offset >= skip) yield event;
      }
      [count, after] = [count + leaves.length, leaves.at(-1)?.position];
    }
    if (count === size && checkpoint !== undefined) after = maxPosition(checkpoint, after);
    if (after === undefined) count = 0;
    for await (const event of this.scan(workspaceId, after)) if (count++ >= skip) yield event;
  }

  /** Reads the whole log, and trusts no index. */
  async *scan(workspaceId: string, after?: Position): AsyncGenerator<RecordedEvent> {
    for await (const event of this.reader.all(after)) if (historyOf(event) === workspaceId) yield event;
  }

  private async leavesFrom(workspaceId: string, index: number): Promise<Leaf[]> {
    const ids = Array.from({ length: BLOCKS_AT_ONCE }, (_, block) =>
      blockId(workspaceId, index + block * BLOCK_LEAVES),
    );
    const docs = await this.projections.peek(HistoryProjection, INDEX_TIMEOUT_MS, ({ blocks }) =>
      blocks.find({ _id: { $in: ids } }).toArray(),
    );
    const leaves: Leaf[] = [];
    for (const id of ids) {
      const block = docs?.find(({ _id }) => _id === id);
      if (!block) break;
      leaves.push(...leavesIn(block));
    }
    return leaves.slice(index % BLOCK_LEAVES);
  }
}
