import {
  agentStream,
  BudgetStops,
  makesVersion,
  keyOf,
  touchesBudget,
  type Agent,
  type AgentEvent,
} from '@muster/agents';
import { Streams, type Freshness, type Logged } from '@muster/event-log';
import { agentKeyOf, Clock, monthOf, originAfter, type Origin } from '@muster/kernel';
import type { Reactor } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../domain/activity';
import { budgetOf, settleBudget, termsOf, type Budget } from '../domain/budget';

/** Keeps an agent's stop in line with its cap. As a reactor, it finishes what a crash after an edit left undone. */
@Injectable()
export class BudgetKeeper extends BudgetStops implements Reactor<AgentEvent> {
  readonly name = 'budget-stops';
  readonly streams = [agentStream];
  readonly recordedIn = activityStream;

  constructor(
    private readonly folds: Streams,
    private readonly clock: Clock,
  ) {
    super();
  }

  async budgetOf(agent: Agent, freshness: Freshness): Promise<Budget> {
    const activity = await this.folds[freshness](activityStream, keyOf(agent));
    return budgetOf(activity, termsOf(agent), monthOf(this.clock.now()));
  }

  async isOpen(agent: Agent, freshness: Freshness): Promise<boolean> {
    return termsOf(agent).capCents > 0 && (await this.budgetOf(agent, freshness)).hardStopped;
  }

  async reconsider(agent: Agent, origin: Origin): Promise<void> {
    await this.folds.execute(activityStream, keyOf(agent), origin, (activity, { now }) =>
      settleBudget(activity, termsOf(agent), monthOf(now)),
    );
  }

  async react(events: Logged<AgentEvent>[]): Promise<void> {
    for (const event of new Map(events.filter(changesCap).map((edit) => [edit.stream, edit])).values()) {
      const agent = await this.folds.current(agentStream, agentKeyOf(event));
      if (agent?.deletedAt === null) await this.reconsider(agent, originAfter(event, this.name));
    }
  }
}

function changesCap(event: AgentEvent): boolean {
  return makesVersion(event) && event.type !== 'AgentCreated' && touchesBudget(event.data.changes);
}
