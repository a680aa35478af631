import { BusController } from '@muster/cqrs';
import { PageQuery } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { AgentView } from '../agent-view';
import { TargetAgent, type AgentTarget } from '../target-agent.decorator';
import type { OrphanedAgent } from './orphan-finder.service';
import { TakeOverAgent } from './orphan.commands';
import { ListOrphans, ListPrivateAgents, type PrivateAgent } from './orphan.queries';

@ApiTags('Lifecycle')
@Controller('v1/admin')
export class OrphansController extends BusController {
  @Get('private-agents')
  @Route("List all members' private agents, which an admin may pause or delete", { access: 'settings:read' })
  listPrivateAgents(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<PrivateAgent>> {
    return this.queries.execute(new ListPrivateAgents({ caller, page }));
  }

  @Get('orphaned-agents')
  @Route('List the private agents whose owner has left the workspace', { access: 'settings:read' })
  listOrphanedAgents(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<OrphanedAgent>> {
    return this.queries.execute(new ListOrphans({ caller, page }));
  }

  @Post('agents/:id/take-over')
  @Route('Become the owner of a private agent whose owner has left', { access: 'settings:write' })
  takeOverAgent(@TargetAgent() target: AgentTarget): Promise<AgentView> {
    return this.commands.execute(new TakeOverAgent(target));
  }
}
