import { BusController } from '@muster/cqrs';
import { ID, optional, Text } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { ConsistencyProof, InclusionProof } from '../verification/proof';
import { ProveEvent, ProveExtension } from './proof.queries';

class EventProofQuery {
  @Text(ID, { ...optional, description: "A seal's id. The newest when left out." }) seal?: string;
}

class ExtensionProofQuery {
  @Text(ID, { description: "The earlier seal's id." }) from!: string;
  @Text(ID, { description: "The later seal's id." }) to!: string;
}

@ApiTags('Audit')
@Controller('v1/admin/audit/proofs')
export class ProofsController extends BusController {
  @Get(':eventId')
  @Route('Prove that a seal covers one event', { access: 'audit:read' })
  proveEvent(
    @CurrentCaller() caller: Caller,
    @Param('eventId') eventId: string,
    @Query() { seal }: EventProofQuery,
  ): Promise<InclusionProof> {
    return this.queries.execute(new ProveEvent({ caller, eventId, sealId: seal }));
  }

  @Get()
  @Route('Prove that a later seal extends an earlier one', { access: 'audit:read' })
  proveExtension(
    @CurrentCaller() caller: Caller,
    @Query() { from, to }: ExtensionProofQuery,
  ): Promise<ConsistencyProof> {
    return this.queries.execute(new ProveExtension({ caller, from, to }));
  }
}
