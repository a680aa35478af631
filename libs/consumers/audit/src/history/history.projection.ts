import { categoryOf, type AnyStreamDefinition } from '@muster/domain';
import {
  EventCatalogue,
  isEnvelope,
  isErasable,
  owningWorkspaceOf,
  requestStream,
  type RecordedEvent,
} from '@muster/event-store';
import { isObject } from '@muster/json';
import type { Batch, Indexes, LogIndex } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { nodeHash, rootOfLeaves, type Range } from '../merkle/merkle';
import { sealStream } from '../seals/seal.events';
import { sealedHashOf, type Leaf } from './history';

/** The leaves are kept in blocks, and only the tree's nodes above the blocks are stored. */
export const BLOCK_LEAVES = 64;

export interface HeadDoc {
  /** The workspace's id. */
  _id: string;
  size: number;
  /** The size after the last event that calls for a seal. */
  changedUpTo: number;
  /** Since when such an event has had no seal. */
  unsealedSince: string | null;
}

export interface BlockDoc {
  _id: string;
  ids: string[];
  /** The rest of each leaf, as one line. */
  leaves: string;
}

export interface HistoryDocs {
  heads: HeadDoc;
  blocks: BlockDoc;
  nodes: { _id: string; hash: string };
}

/** Lists each workspace's events, so that reading a history costs nothing for the others, and keeps its Merkle tree. */
@Injectable()
export class HistoryProjection implements LogIndex<HistoryDocs> {
  readonly name = 'history';
  readonly version = 1;
  readonly partitionBy = 'workspace';
  readonly streams: readonly AnyStreamDefinition[];
  readonly indexes: Indexes<HistoryDocs> = { heads: [{ unsealedSince: 1 }], blocks: [{ ids: 1 }], nodes: [] };

  constructor(private readonly catalogue: EventCatalogue) {
    this.streams = catalogue.streams;
  }

  async index(all: RecordedEvent[], batch: Batch<HistoryDocs>): Promise<void> {
    const { heads, blocks } = batch;
    const events = all.flatMap((event) => {
      const workspaceId = historyOf(event);
      return workspaceId === undefined ? [] : { event, workspaceId };
    });
    const workspaceIds = [...new Set(events.map(({ workspaceId }) => workspaceId))];
    await heads.load(workspaceIds);
    await blocks.load(workspaceIds.map((id) => blockId(id, heads.get(id)?.size ?? 0)));

    for (const { event, workspaceId: _id } of events) {
      const head = heads.get(_id) ?? { _id, size: 0, changedUpTo: 0, unsealedSince: null };
      const id = blockId(_id, head.size);
      const { ids = [], leaves = '' } = (head.size % BLOCK_LEAVES > 0 && blocks.get(id)) || {};
      const line = JSON.stringify([event.stream, event.revision, event.position, sealedHashOf(event)]);
      const block = { _id: id, ids: [...ids, event.id], leaves: `${leaves}${line}\n` };
      blocks.set(block);
      heads.set(this.withEvent(head, event));
      if (block.ids.length === BLOCK_LEAVES) await addNodes(_id, head.size + 1, block, batch);
    }
  }

  /** Muster's own bookkeeping calls for no seal. Otherwise a webhook's delivery of one seal would call for the next. */
  private withEvent(head: HeadDoc, event: RecordedEvent): HeadDoc {
    const [size, { metadata, data }] = [head.size + 1, event];
    if (!isEnvelope(metadata)) return { ...head, size };
    if (categoryOf(event.stream) === sealStream.category) {
      const coversAll = isObject(data) && data.root !== undefined && Number(data.events) >= head.changedUpTo;
      return { ...head, size, unsealedSince: coversAll ? null : head.unsealedSince && metadata.time };
    }
    if (metadata.actor.kind === 'system' && !this.catalogue.definitionOf(event)?.audit) return { ...head, size };
    return { ...head, size, changedUpTo: size, unsealedSince: head.unsealedSince ?? metadata.time };
  }
}

/** The workspace whose history holds the event. Secrets are in none, as they get erased, and nor are idempotency claims. */
export function historyOf(event: RecordedEvent): string | undefined {
  const isLeftOut = isErasable(event.stream) || categoryOf(event.stream) === requestStream.category;
  return isLeftOut ? undefined : owningWorkspaceOf(event);
}

/** The block that holds the leaf with this index. */
export function blockId(workspaceId: string, index: number): string {
  return `${workspaceId}:${index - (index % BLOCK_LEAVES)}`;
}

export function nodeId(workspaceId: string, [from, to]: Range): string {
  return `${workspaceId}:${from}-${to}`;
}

export function leavesIn({ ids, leaves }: BlockDoc): Leaf[] {
  return leaves.split('\n', ids.length).map((line, index) => {
    const [stream, revision, position, hash] = JSON.parse(line) as [string, number, string, string];
    return { id: ids[index] ?? '', stream, revision, position, hash };
  });
}

/** Stores the root of a full block, and of each subtree that this block completes. */
async function addNodes(
  workspaceId: string,
  to: number,
  block: BlockDoc,
  { nodes }: Batch<HistoryDocs>,
): Promise<void> {
  let hash = rootOfLeaves(leavesIn(block).map((leaf) => leaf.hash));
  for (let leaves = BLOCK_LEAVES; ; leaves *= 2) {
    nodes.set({ _id: nodeId(workspaceId, [to - leaves, to]), hash });
    if (to % (2 * leaves) !== 0) return;
    const left = nodeId(workspaceId, [to - 2 * leaves, to - leaves]);
    await nodes.load([left]);
    hash = nodeHash(nodes.require(left).hash, hash);
  }
}
