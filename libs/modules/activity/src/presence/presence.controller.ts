import { BusController } from '@muster/cqrs';
import {
  anyText,
  AsOf,
  AsOfPageQuery,
  Flag,
  ID,
  Integer,
  OneOf,
  optional,
  PageQuery,
  PickOf,
  StreamedItems,
  Text,
} from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { PAGE_SIZE, type Page } from '@muster/paging';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AGENT_LIVE_STATES, type AgentLiveState } from './live-state';
import type { Presence, PresenceCounts, PresenceFilter } from './presence';
import { CountPresence, GetOrgChart, ListPresence, type OrgChartEntry } from './presence.queries';

class PresenceQuery extends AsOfPageQuery implements PresenceFilter {
  @Text(anyText(200), { ...optional, description: 'Words that are all in the name or title, in any case.' }) q?: string;
  @OneOf(AGENT_LIVE_STATES, optional) liveState?: AgentLiveState;
  @OneOf(['any', 'budget'], { ...optional, description: 'Only paused agents: for any cause, or by a budget.' })
  paused?: PresenceFilter['paused'];
  @Text(ID, optional) budgetPolicyId?: string;
  @Flag(optional) includeArchived?: boolean;
}

class CountQuery {
  @AsOf() asOf?: string;
}

class OrgChartQuery extends PickOf(PageQuery, ['cursor']) {
  @Integer(1, PAGE_SIZE.max, { optional: true, description: 'The whole chart when left out.' })
  limit?: number;
  @AsOf() asOf?: string;
}

@ApiTags('Presence and budgets')
@Controller('v1/admin')
export class PresenceController extends BusController {
  @Get('presence')
  @Route('List what each agent is doing, most urgent first', { access: 'agents:read' })
  listPresence(@CurrentCaller() caller: Caller, @Query() filter: PresenceQuery): Promise<Page<Presence>> {
    return this.queries.execute(new ListPresence({ caller, filter }));
  }

  @Get('presence/counts')
  @Route('Count the agents in each state', { access: 'agents:read' })
  countPresence(@CurrentCaller() caller: Caller, @Query() { asOf }: CountQuery): Promise<PresenceCounts> {
    return this.queries.execute(new CountPresence({ caller, asOf }));
  }

  @Get('org-chart')
  @Route('List every agent with its state, each followed by those below it', { access: 'agents:read' })
  @StreamedItems()
  getOrgChart(@CurrentCaller() caller: Caller, @Query() filter: OrgChartQuery): Promise<Page<OrgChartEntry>> {
    return this.queries.execute(new GetOrgChart({ caller, filter }));
  }
}
