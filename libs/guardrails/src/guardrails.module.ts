import { Module } from '@nestjs/common';
import { CheckActionsHandler } from './commands/check-actions';
import { RemoveRuleHandler, SetRuleHandler } from './commands/rule-commands';
import { ChecksController } from './http/checks.controller';
import { RulesController } from './http/rules.controller';
import { GetMatrixHandler, GetRuleHandler, ListRulesHandler, VisibleRules } from './read-models/rule-queries';

@Module({
  controllers: [RulesController, ChecksController],
  providers: [
    VisibleRules,
    SetRuleHandler,
    RemoveRuleHandler,
    CheckActionsHandler,
    GetRuleHandler,
    ListRulesHandler,
    GetMatrixHandler,
  ],
})
export class GuardrailsModule {}
