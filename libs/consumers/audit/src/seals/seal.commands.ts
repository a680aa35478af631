import { CommandOf, Handles } from '@muster/cqrs';
import { Idempotency } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { sealStream, type Seal, type SealEvent } from './seal.events';
import { Sealer } from './sealer.service';

export class IssueSeal extends CommandOf<{ caller: Caller }, Seal>() {}

@Injectable()
export class SealCommands {
  constructor(
    private readonly sealer: Sealer,
    private readonly idempotency: Idempotency,
  ) {}

  @Handles(IssueSeal)
  async issueSeal({ caller }: IssueSeal): Promise<Seal> {
    const { workspaceId } = caller;
    const attempt = await this.idempotency.begin(caller);
    const seal = await this.sealer.sealAll(workspaceId);
    const { events } = await this.idempotency.execute(sealStream, { workspaceId }, attempt, (): SealEvent[] => [
      { type: 'SealIssued', data: seal },
    ]);
    return events[0]?.data ?? seal;
  }
}
