import { Keyring } from '@muster/event-store';
import { LongListBody, Nested, PageQuery } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { asSinglePage, type Page } from '@muster/paging';
import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Verification } from '../verification/history-verifier';
import { sealKeys, type SealKey } from './signatures';
import { IssueSeal } from './seal.commands';
import { SealFields } from './seal.dto';
import type { Seal, SealSummary } from './seal.events';
import { GetSeal, ListSeals, VerifyHistory } from './seal.queries';

class VerifyRequest {
  @Nested(SealFields, {
    optional: true,
    description: 'A seal that you kept. The newest on record when left out.',
  })
  seal?: Seal;
}

@ApiTags('Audit')
@Controller('v1/admin/audit')
export class SealsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly keyring: Keyring,
  ) {}

  @Post('seals')
  @Route('Seal the history so far; keep the answer somewhere else', {
    access: 'audit:seal',
    status: 201,
    repeatable: true,
  })
  issueSeal(@CurrentCaller() caller: Caller): Promise<Seal> {
    return this.commands.execute(new IssueSeal({ caller }));
  }

  @Get('seals')
  @Route('List the seals, newest first', { access: 'audit:read' })
  listSeals(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<SealSummary>> {
    return this.queries.execute(new ListSeals({ caller, page }));
  }

  @Get('seals/:sealId')
  @Route('Read a seal', { access: 'audit:read' })
  getSeal(@CurrentCaller() caller: Caller, @Param('sealId') sealId: string): Promise<Seal> {
    return this.queries.execute(new GetSeal({ caller, sealId }));
  }

  @Get('keys')
  @Route('List the public keys of seals; the first signs new ones', { access: 'audit:read' })
  listSealKeys(): Page<SealKey> {
    return asSinglePage(sealKeys(this.keyring));
  }

  @Post('verify')
  @LongListBody()
  @Route('Check the event log against its hash chains and every seal', { access: 'audit:seal' })
  verifyHistory(@CurrentCaller() caller: Caller, @Body() { seal }: VerifyRequest): Promise<Verification> {
    return this.queries.execute(new VerifyHistory({ caller, seal }));
  }
}
