import { ignoreOutage } from '@muster/domain';
import { Projections, type ReadScope } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { rootOfLeaves, subtreesOf, withSubtree, type Edge, type Range } from '../merkle/merkle';
import type { Leaf } from './history';
import { BLOCK_LEAVES, blockId, HistoryProjection, leavesIn, nodeId } from './history.projection';

/** Reads hashes of a workspace's Merkle tree from its index. The caller checks them against a signed root. */
@Injectable()
export class HistoryTree {
  constructor(private readonly projections: Projections) {}

  /** The edge of each range's own tree. Undefined if the index lacks a part of one. */
  async edgesOf(
    scope: ReadScope & { workspaceId: string },
    ranges: Range[],
  ): Promise<(Edge | undefined)[] | undefined> {
    const { workspaceId } = scope;
    const isSmall = ([from, to]: Range): boolean => to - from < BLOCK_LEAVES;
    const subtrees = ranges.flatMap(subtreesOf);
    const blockIds = subtrees.filter(isSmall).map(([from]) => blockId(workspaceId, from));
    const nodeIds = subtrees.filter((range) => !isSmall(range)).map((range) => nodeId(workspaceId, range));
    const [blockDocs, nodeDocs] = await this.projections.read(HistoryProjection, scope, ({ blocks, nodes }) =>
      Promise.all([blocks.find({ _id: { $in: blockIds } }).toArray(), nodes.find({ _id: { $in: nodeIds } }).toArray()]),
    );
    const leaves = new Map(blockDocs.map((block) => [block._id, leavesIn(block).map(({ hash }) => hash)]));
    const hashes = new Map(nodeDocs.map(({ _id, hash }) => [_id, hash]));
    for (const range of subtrees.filter(isSmall)) {
      const [from, to] = range;
      const own = leaves.get(blockId(workspaceId, from))?.slice(from % BLOCK_LEAVES, (from % BLOCK_LEAVES) + to - from);
      if (own?.length === to - from) hashes.set(nodeId(workspaceId, range), rootOfLeaves(own));
    }
    if (subtrees.some((range) => !hashes.has(nodeId(workspaceId, range)))) return undefined;
    return ranges.map((range) =>
      subtreesOf(range).reduce<Edge | undefined>(
        (edge, subtree) => withSubtree(edge, hashes.get(nodeId(workspaceId, subtree)) ?? '', subtree[1] - subtree[0]),
        undefined,
      ),
    );
  }

  async find(
    scope: ReadScope & { workspaceId: string },
    eventId: string,
  ): Promise<(Leaf & { index: number }) | undefined> {
    const found = await this.projections.read(HistoryProjection, scope, ({ blocks }) =>
      blocks.find({ ids: eventId }).toArray(),
    );
    const block = found.find(({ _id }) => _id.startsWith(`${scope.workspaceId}:`));
    if (!block) return undefined;
    const offset = block.ids.indexOf(eventId);
    return { ...(leavesIn(block)[offset] as Leaf), index: Number(block._id.split(':')[1]) + offset };
  }

  /** The workspaces with a change that has had no seal since `time`, the longest waiting first. */
  async unsealedSince(time: string): Promise<string[]> {
    const docs = await this.projections.read(HistoryProjection, {}, ({ heads }) =>
      heads.find({ unsealedSince: { $lte: time } }, { sort: { unsealedSince: 1 } }).toArray(),
    );
    return docs.map(({ _id }) => _id);
  }

  async rebuild(): Promise<void> {
    await this.projections.rebuild('history').catch(ignoreOutage);
  }
}
