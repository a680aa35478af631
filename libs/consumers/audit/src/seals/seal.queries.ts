import { Handles, QueryOf } from '@muster/cqrs';
import { Refused } from '@muster/domain';
import { EventReader, UndecodableEvent } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { mapPage, type Page, type PageRequest } from '@muster/paging';
import { Injectable } from '@nestjs/common';
import type { Verification } from '../verification/history-verifier';
import { sealHeadsStream, sealStream, type Seal, type SealSummary } from './seal.events';
import { Sealer } from './sealer.service';

export class ListSeals extends QueryOf<{ caller: Caller; page: PageRequest }, Page<SealSummary>>() {}

export class GetSeal extends QueryOf<{ caller: Caller; sealId: string }, Seal>() {}

export class VerifyHistory extends QueryOf<{ caller: Caller; seal?: Seal }, Verification>() {}

@Injectable()
export class SealQueries {
  constructor(
    private readonly reader: EventReader,

    private readonly sealer: Sealer,
  ) {}

  @Handles(ListSeals)
  async listSeals({ caller: { workspaceId }, page }: ListSeals): Promise<Page<SealSummary>> {
    return mapPage(await this.reader.page(sealStream, { workspaceId }, page), ({ data }) => data);
  }

  @Handles(GetSeal)
  async getSeal({ caller: { workspaceId }, sealId }: GetSeal): Promise<Seal> {
    const seal = await newestSeal(this.reader, workspaceId, ({ id }) => id === sealId);
    if (!seal) throw Refused.notFound('seal');
    return seal;
  }

  @Handles(VerifyHistory)
  async verifyHistory({ caller: { workspaceId }, seal }: VerifyHistory): Promise<Verification> {
    if (seal && seal.workspaceId !== workspaceId) throw Refused.field('seal.workspaceId', 'names another workspace');
    return (await this.sealer.verify(workspaceId, seal ?? (await this.newestIfReadable(workspaceId)))).verification;
  }

  /** A damaged seal is skipped here. The verifier reports it when it reaches that event. */
  private newestIfReadable(workspaceId: string): Promise<Seal | undefined> {
    return newestSeal(this.reader, workspaceId).catch((error: unknown) => {
      if (error instanceof UndecodableEvent) return undefined;
      throw error;
    });
  }
}

/** Always reads the log, because a cached state would hide later tampering. */
export async function newestSeal(
  reader: EventReader,
  workspaceId: string,
  isWanted: (seal: SealSummary) => boolean = () => true,
): Promise<Seal | undefined> {
  for await (const { data } of reader.stream(sealStream, { workspaceId }, { backwards: true })) {
    if (!isWanted(data)) continue;
    if (data.root !== undefined) return data;
    const seal: Seal = { ...data, heads: [] };
    for await (const { state } of reader.replay(sealHeadsStream, { workspaceId, id: data.id })) seal.heads = state;
    return seal;
  }
  return undefined;
}
