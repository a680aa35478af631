import { Handles, QueryOf } from '@muster/cqrs';
import { Refused } from '@muster/domain';
import { EventReader, Redactions, type RecordedEvent } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { pick } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { sealedHashOf } from '../history/history';
import { HistoryTree } from '../history/history-tree.service';
import {
  consistencyRanges,
  inclusionRanges,
  provesConsistency,
  provesInclusion,
  rootOf,
  type Range,
} from '../merkle/merkle';
import { redactionStream, type TextRedacted } from '../redactions/redaction.events';
import type { Seal } from '../seals/seal.events';
import { newestSeal } from '../seals/seal.queries';
import { treeHeadOf, type ConsistencyProof, type InclusionProof } from '../verification/proof';

export class ProveEvent extends QueryOf<{ caller: Caller; eventId: string; sealId?: string }, InclusionProof>() {}

export class ProveExtension extends QueryOf<{ caller: Caller; from: string; to: string }, ConsistencyProof>() {}

/** Each proof is checked against its seal before it is sent, since its hashes come from an index. */
@Injectable()
export class ProofQueries {
  constructor(
    private readonly tree: HistoryTree,
    private readonly reader: EventReader,
    private readonly redactions: Redactions,
  ) {}

  @Handles(ProveEvent)
  async proveEvent({ caller, eventId, sealId }: ProveEvent): Promise<InclusionProof> {
    const leaf = await this.tree.find(caller, eventId);
    if (!leaf) throw Refused.notFound('event');
    const seal = await this.findSeal(caller, sealId);
    if (seal?.root === undefined || leaf.index >= seal.events)
      throw Refused.conflict(
        'not_sealed',
        `${sealId ? 'That' : 'The newest'} seal does not cover this event. Seal the history, and ask again.`,
      );

    const recorded = await this.reader.at(leaf);
    if (recorded?.id !== eventId)
      throw Refused.conflict('history_broken', 'The event was sealed, and the log no longer has it.');
    const event = pick(recorded, ['id', 'stream', 'revision', 'type', 'data', 'metadata']) as InclusionProof['event'];
    const path = await this.pathOf(caller, inclusionRanges(leaf.index, seal.events));
    if (!path || !provesInclusion(sealedHashOf(event), leaf.index, path, treeHeadOf(seal))) throw await this.mismatch();
    return {
      kind: 'inclusion',
      seal,
      index: leaf.index,
      path,
      event,
      redactions: await this.redactionsOf(caller, recorded),
    };
  }

  @Handles(ProveExtension)
  async proveExtension({ caller, ...ids }: ProveExtension): Promise<ConsistencyProof> {
    const [from, to] = [await this.findSeal(caller, ids.from), await this.findSeal(caller, ids.to)];
    if (from?.root === undefined || to?.root === undefined)
      throw Refused.conflict('no_root', 'A seal of 0.1.0 has no Merkle root. Verify it against an export.');
    if (from.events > to.events) throw Refused.field('from', 'must be the earlier seal');
    const path = await this.pathOf(caller, consistencyRanges(from.events, to.events));
    if (!path || !provesConsistency(treeHeadOf(from), path, treeHeadOf(to))) throw await this.mismatch();
    return { kind: 'consistency', from, to, path };
  }

  private async findSeal({ workspaceId }: Caller, sealId: string | undefined): Promise<Seal | undefined> {
    const seal = await newestSeal(this.reader, workspaceId, ({ id }) => id === (sealId ?? id));
    if (!seal && sealId !== undefined) throw Refused.notFound('seal');
    return seal;
  }

  private async pathOf(caller: Caller, ranges: Range[]): Promise<string[] | undefined> {
    return (await this.tree.edgesOf(caller, ranges))?.map(rootOf);
  }

  private async redactionsOf({ workspaceId }: Caller, { id, stream }: RecordedEvent): Promise<TextRedacted[]> {
    const found: TextRedacted[] = [];
    for await (const { data } of this.redactions.countIn(stream) > 0
      ? this.reader.stream(redactionStream, { workspaceId })
      : [])
      if (data.masks.some(({ eventId }) => eventId === id)) found.push(data);
    return found;
  }

  private async mismatch(): Promise<Refused> {
    await this.tree.rebuild();
    const remedy = 'The index is being rebuilt. If this goes on, verify the history.';
    return Refused.conflict('history_broken', `The index of the history does not match the seal. ${remedy}`);
  }
}
