import { MAX_CAP_CENTS } from '@muster/agents';
import {
  BUDGET_SCOPES,
  budgetPolicyStream,
  DeleteEntry,
  EntryFields,
  GetEntry,
  ListEntries,
  mustExist,
  type BudgetPolicy,
} from '@muster/catalogue';
import { BusController } from '@muster/cqrs';
import {
  AsOfPageQuery,
  Flag,
  Integer,
  OneOf,
  optional,
  optionalOrNull,
  PartialOf,
  singleLine,
  Text,
  VersionAsETag,
} from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { SaveBudgetPolicy } from './budget-policy.commands';
import { WARNING_PERCENT } from './monthly-budget';

const DEFAULTS = {
  name: null,
  dailyBudgetCents: 0,
  runBudgetCents: 0,
  softThresholdPercent: WARNING_PERCENT,
  hardStopEnabled: true,
  scope: 'agent',
} as const;

class BudgetPolicyFields extends EntryFields {
  @Text(singleLine(200), { ...optionalOrNull, masked: true }) name?: string | null;
  @Integer(0, MAX_CAP_CENTS, { description: '0 is unlimited.' }) monthlyBudgetCents!: number;
  @Integer(0, MAX_CAP_CENTS, { ...optional, description: 'For a UTC day. 0 is unlimited.' }) dailyBudgetCents?: number;
  @Integer(0, MAX_CAP_CENTS, { ...optional, description: 'For a run together with its children. 0 is unlimited.' })
  runBudgetCents?: number;
  @Integer(1, 100, { optional: true, description: 'Where the warning comes.' }) softThresholdPercent?: number;
  @Flag(optional) hardStopEnabled?: boolean;
  @OneOf(BUDGET_SCOPES, optional) scope?: BudgetPolicy['scope'];
}

class BudgetPolicyChanges extends PartialOf(BudgetPolicyFields) {}

@ApiTags('Budget policies')
@VersionAsETag()
@Controller('v1/admin/budget-policies')
export class BudgetPoliciesController extends BusController {
  @Post()
  @Route('Add a budget policy', { access: 'settings:write', status: 201, repeatable: true })
  createBudgetPolicy(@CurrentCaller() caller: Caller, @Body() fields: BudgetPolicyFields): Promise<BudgetPolicy> {
    return this.commands.execute(new SaveBudgetPolicy({ caller, revise: () => ({ ...DEFAULTS, ...fields }) }));
  }

  @Get()
  @Route('List the budget policies', { access: 'agents:read' })
  listBudgetPolicies(@CurrentCaller() caller: Caller, @Query() page: AsOfPageQuery): Promise<Page<BudgetPolicy>> {
    return this.queries.execute(new ListEntries(caller, budgetPolicyStream, page));
  }

  @Get(':policyId')
  @Route('Read a budget policy', { access: 'agents:read' })
  getBudgetPolicy(@CurrentCaller() caller: Caller, @Param('policyId') id: string): Promise<BudgetPolicy> {
    return this.queries.execute(new GetEntry(caller, budgetPolicyStream, id));
  }

  @Put(':policyId')
  @Route('Replace a budget policy', { access: 'settings:write', conditional: true })
  putBudgetPolicy(
    @CurrentCaller() caller: Caller,
    @Param('policyId') id: string,
    @Body() fields: BudgetPolicyFields,
  ): Promise<BudgetPolicy> {
    return this.patchBudgetPolicy(caller, id, { ...DEFAULTS, ...fields });
  }

  @Patch(':policyId')
  @Route('Change some fields of a budget policy', { access: 'settings:write', conditional: true })
  patchBudgetPolicy(
    @CurrentCaller() caller: Caller,
    @Param('policyId') id: string,
    @Body() changes: BudgetPolicyChanges,
  ): Promise<BudgetPolicy> {
    const revise = mustExist(budgetPolicyStream, (existing) => ({ ...existing, ...changes }));
    return this.commands.execute(new SaveBudgetPolicy({ caller, id, revise }));
  }

  @Delete(':policyId')
  @Route('Delete a budget policy that no agent uses', {
    access: 'settings:write',
    status: 204,
    conditional: true,
  })
  deleteBudgetPolicy(@CurrentCaller() caller: Caller, @Param('policyId') id: string): Promise<void> {
    return this.commands.execute(new DeleteEntry(caller, budgetPolicyStream, id));
  }
}
