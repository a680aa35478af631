import { Flag, PageQuery } from '@muster/http';
import { Call, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/kernel';
import { Controller, Get, Param, Query } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Budget } from '../domain/budget';
import { GetBudget, ListPresence, type Presence } from '../read-models/presence-queries';

class PresenceQuery extends PageQuery {
  @Flag({ optional: true }) includeArchived?: boolean;
}

@ApiTags('Presence and budgets')
@Controller('v1/admin')
export class PresenceController {
  constructor(private readonly queries: QueryBus) {}

  @Get('presence')
  @Route('List what each agent is doing, most urgent first', { access: 'agents:read' })
  listPresence(@Call() caller: Caller, @Query() filter: PresenceQuery): Promise<Page<Presence>> {
    return this.queries.execute(new ListPresence(caller, filter));
  }

  @Get('agents/:id/budget')
  @Route("Read an agent's spend and cap for this month", { access: 'agents:read' })
  getBudget(@Call() caller: Caller, @Param('id') ref: string): Promise<Budget> {
    return this.queries.execute(new GetBudget(caller, ref));
  }
}
