import { leaveToReactor } from '@muster/agents';
import {
  budgetPolicies,
  EntryWriter,
  SaveEntry,
  type BudgetPolicy,
  type BudgetPolicyTerms,
  type Saving,
} from '@muster/catalogue';
import type { Caller } from '@muster/identity';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { BudgetKeeper } from './budget-keeper';

export class SaveBudgetPolicy extends Command<BudgetPolicy> {
  constructor(
    readonly caller: Caller,
    readonly id: string | undefined,
    readonly revise: Saving<BudgetPolicyTerms>['revise'],
  ) {
    super();
  }
}

@CommandHandler(SaveBudgetPolicy)
export class SaveBudgetPolicyHandler implements ICommandHandler<SaveBudgetPolicy> {
  constructor(
    private readonly writer: EntryWriter,
    private readonly keeper: BudgetKeeper,
  ) {}

  async execute({ caller, id, revise }: SaveBudgetPolicy): Promise<BudgetPolicy> {
    const policy = await this.writer.save(new SaveEntry(caller, budgetPolicies, id, revise));
    await this.keeper.reconsiderLinked(caller.workspaceId, policy.id, caller).catch(leaveToReactor);
    return policy;
  }
}
