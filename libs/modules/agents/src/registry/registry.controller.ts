import { BusController } from '@muster/cqrs';
import { anyText, AsOf, Flag, ID, OneOf, optional, PageQuery, singleLine, Text, TextList } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { asSinglePage, type Page } from '@muster/paging';
import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AgentHeaders } from '../agent-headers.decorator';
import type { AgentView } from '../agent-view';
import { AGENT_ROLE_IDS, AGENT_ROLES, type AgentRole, type AgentRoleInfo } from '../definition/agent-roles';
import { SKILL_SLUG } from '../definition/definition.dto';
import { LIFECYCLE_STATUSES, type LifecycleStatus } from '../lifecycle/lifecycle';
import { TargetAgent, type AgentTarget } from '../target-agent.decorator';
import { GetAgent, ListAgents, type AgentFilter, type AgentSummary } from './registry.queries';

class AgentsQuery extends PageQuery implements AgentFilter {
  @Text(anyText(200), {
    ...optional,
    description: 'Words that are all in the name, title or description, in any case.',
  })
  q?: string;
  @TextList(ID, 100, { ...optional, description: 'Only these agents, separated by commas.' }) ids?: string[];
  @Text(singleLine(200), optional) modelId?: string;
  @Text(ID, optional) budgetPolicyId?: string;
  @Text(ID, optional) runtimeProfileId?: string;
  @OneOf(AGENT_ROLE_IDS, optional) role?: AgentRole;
  @Text(SKILL_SLUG, optional) skill?: string;
  @OneOf(LIFECYCLE_STATUSES, optional) lifecycleStatus?: LifecycleStatus;
  @Text(singleLine(200), { ...optional, description: "A manager's id, its `@name`, or `none`." })
  reportsTo?: string;
  @Flag(optional) includeDeleted?: boolean;
  @AsOf() asOf?: string;
}

class AgentQuery {
  @AsOf() asOf?: string;
  @Flag(optional) includeDeleted?: boolean;
}

@ApiTags('Agents')
@Controller('v1/admin')
export class RegistryController extends BusController {
  @Get('agents')
  @Route('List agents by name, without their long texts', { access: 'agents:read' })
  listAgents(@CurrentCaller() caller: Caller, @Query() filter: AgentsQuery): Promise<Page<AgentSummary>> {
    return this.queries.execute(new ListAgents({ caller, filter }));
  }

  @Get('agents/:id')
  @AgentHeaders()
  @Route('Read an agent', { access: 'agents:read' })
  getAgent(@TargetAgent() target: AgentTarget, @Query() options: AgentQuery): Promise<AgentView> {
    return this.queries.execute(new GetAgent({ ...target, options }));
  }

  @Get('agent-roles')
  @Route('List the roles that an agent can have', { access: 'agents:read' })
  listAgentRoles(): Page<AgentRoleInfo> {
    return asSinglePage(AGENT_ROLES);
  }
}
