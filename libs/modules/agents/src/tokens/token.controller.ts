import { BusController } from '@muster/cqrs';
import { optionalOrNull, PageQuery, singleLine, Text, Time } from '@muster/http';
import { Route } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { TargetAgent, type AgentTarget } from '../target-agent.decorator';
import { IssueToken, RevokeToken, type IssuedToken } from './token.commands';
import type { AgentToken } from './token.decisions';
import { ListTokens } from './token.queries';

class TokenTerms {
  @Text(singleLine(200), { masked: true, optional: true, nullable: true, description: 'What the token is for.' })
  name?: string | null;
  @Time(optionalOrNull) expiresAt?: string | null;
}

@ApiTags('Agent tokens')
@Controller('v1/admin/agents/:id/tokens')
export class TokensController extends BusController {
  @Post()
  @Route("Issue a token for the agent's runtime API; it is shown once", {
    access: 'settings:write',
    status: 201,
    repeatable: true,
  })
  issueToken(@TargetAgent() target: AgentTarget, @Body() terms: TokenTerms): Promise<IssuedToken> {
    return this.commands.execute(new IssueToken({ ...target, terms }));
  }

  @Get()
  @Route('List the tokens that work', { access: 'settings:read' })
  listTokens(@TargetAgent() target: AgentTarget, @Query() page: PageQuery): Promise<Page<AgentToken>> {
    return this.queries.execute(new ListTokens({ ...target, page }));
  }

  @Delete(':tokenId')
  @Route('Revoke a token', { access: 'settings:write', status: 204 })
  revokeToken(@TargetAgent() target: AgentTarget, @Param('tokenId') tokenId: string): Promise<void> {
    return this.commands.execute(new RevokeToken({ ...target, tokenId }));
  }
}
