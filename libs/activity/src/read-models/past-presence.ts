import { PastAgents } from '@muster/agents';
import { budgetPolicies } from '@muster/catalogue';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { foldCase, mapInTurns, monthOf } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { BudgetKeeper } from '../commands/budget-keeper';
import { PastActivity } from './past-activity';
import { presenceOf, type Presence } from './presence';

@Injectable()
export class PastPresence {
  constructor(
    private readonly agents: PastAgents,
    private readonly activity: PastActivity,
    private readonly budgets: BudgetKeeper,
    private readonly streams: Streams,
  ) {}

  /** Every agent that the caller saw at that time, by name. */
  async at(caller: Caller, time: Date): Promise<Presence[]> {
    const policies = await this.streams.asOf(budgetPolicies, { workspaceId: caller.workspaceId }, time);
    const all = await mapInTurns(await this.agents.all(caller, time), async (agent) => {
      const [tally, isStopped] = [
        await this.activity.tally(agent, time),
        await this.budgets.wasOpen(agent, time),
      ];
      return presenceOf(agent, tally, isStopped, monthOf(time), policies);
    });
    return all.sort((a, b) => (foldCase(a.name) < foldCase(b.name) ? -1 : 1));
  }
}
