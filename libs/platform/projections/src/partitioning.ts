import { crc32 } from 'node:zlib';
import { categoryOf, keyOfStream, workspaceOfStream } from '@muster/domain';
import { isErasable, type RecordedEvent } from '@muster/event-store';
import type { AnyProjection } from './projection';

/** Says which partition of a projection an event is for. It goes by the event's stream and type, and decodes nothing. */
export class Partitioning {
  readonly count: number;
  readonly categories: string[];

  constructor(
    private readonly projection: AnyProjection,
    partitions: number,
  ) {
    this.count = projection.partitionBy ? partitions : 1;
    this.categories = projection.streams.map(({ category }) => category);
  }

  /** Undefined for an event that the projection has no use for. */
  of({ stream, type }: Pick<RecordedEvent, 'stream' | 'type'>): number | undefined {
    const { partitionBy, coversAllStreams, index, ignoredTypes } = this.projection;
    const isWanted = coversAllStreams ?? (index !== undefined || this.categories.includes(categoryOf(stream)));
    if (!isWanted || ignoredTypes?.includes(type) || isErasable(stream)) return undefined;
    return this.ofKey(partitionBy === 'agent' ? keyOfStream(stream) : workspaceOfStream(stream));
  }

  /** The partitions whose documents a read may need. */
  forRead({ workspaceId, agentId }: { workspaceId?: string; agentId?: string }): number[] {
    const { partitionBy } = this.projection;
    if (workspaceId !== undefined && partitionBy === 'workspace') return [this.ofKey(workspaceId)];
    if (workspaceId !== undefined && agentId !== undefined) return [this.ofKey(`${workspaceId}:${agentId}`)];
    return Array.from({ length: this.count }, (_, partition) => partition);
  }

  /** Stored checkpoints depend on this hash. To change it, raise the version of every partitioned projection. */
  private ofKey(key: string): number {
    return this.count === 1 ? 0 : crc32(key) % this.count;
  }
}
