import { TargetAgent, type AgentTarget } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { ID, Nested, optional, SomeOf, Text } from '@muster/http';
import { Route } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ACTION_CLASSES, type ActionClass } from '../rules/rule';
import { CheckActions } from './check.commands';
import type { Ruling } from './check.events';
import { GetMatrix } from './check.queries';
import type { GuardrailChecked, Question } from './check.service';

class InSpace {
  @Text(ID, optional) spaceId?: string;
}

class ApprovalRequestFields {
  @Text(
    { expected: 'text, not blank, of at most 2000 characters', min: 1, max: 2_000, pattern: /\S/ },
    { description: 'What exactly the agent wants to do.', masked: true },
  )
  summary!: string;
}

export class QuestionFields extends InSpace implements Question {
  @SomeOf(ACTION_CLASSES, 1) actions!: ActionClass[];
  @Text(ID, { optional: true, description: 'Its space applies, unless a runner or an admin names another.' })
  runId?: string;
  @Nested(ApprovalRequestFields, { optional: true, description: 'If the answer is `prompt`, asks a person to decide.' })
  requestApproval?: { summary: string };
  @Text(ID, { optional: true, description: 'An approval of this same check. It allows the action once.' })
  approvalId?: string;
}

@ApiTags('Guardrails')
@Controller('v1')
export class ChecksController extends BusController {
  @Post('agents/:id/guardrail-checks')
  @Route('Ask whether the agent may do something; each check is audited', {
    access: 'runtime:use',
    repeatable: true,
    runToken: 'also-after-the-run',
  })
  checkGuardrails(@TargetAgent() target: AgentTarget, @Body() question: QuestionFields): Promise<GuardrailChecked> {
    return this.commands.execute(new CheckActions({ ...target, question }));
  }

  @Get('admin/agents/:id/guardrails')
  @Route('See what decides each class of action for an agent', { access: 'agents:read' })
  getGuardrailMatrix(@TargetAgent() target: AgentTarget, @Query() { spaceId }: InSpace): Promise<Page<Ruling>> {
    return this.queries.execute(new GetMatrix({ ...target, spaceId: spaceId ?? null }));
  }
}
