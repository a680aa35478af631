import { Idempotency, type Attempt, type RepeatableOutcome } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { sameJson, Unavailable, type Stored } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { BudgetStops } from '../budget-stops';
import { agentStream, type Agent } from '../domain/agent';
import { makesVersion, type AgentEvent } from '../domain/events';
import { seatOf } from '../domain/org';
import { assertExpected } from '../domain/versions';
import { reached, type Reach } from '../domain/visibility';
import { AgentFinder } from '../read-models/agent-finder';
import { AgentHistory } from '../read-models/agent-history';
import { OrgKeeper } from './org-keeper';

export interface Written {
  agent: Agent;
  events: Stored<AgentEvent>[];
}

/** The one way into an agent's stream, so that no route can miss the org's rules or the budget. */
@Injectable()
export class AgentWriter {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly finder: AgentFinder,
    private readonly history: AgentHistory,
    private readonly org: OrgKeeper,
    private readonly budget: BudgetStops,
  ) {}

  /** Decides on an agent that exists, that the caller reaches, and that is at the version expected. */
  async change(
    caller: Caller,
    ref: string,
    decide: (agent: Agent, requestId: string) => AgentEvent[] | Promise<AgentEvent[]>,
    reach?: Reach,
  ): Promise<Written> {
    const { id, version } = await this.finder.find(caller, ref, reach);
    // Each version is an event, so the stream has certainly reached this revision.
    const attempt = await this.idempotency.begin(caller, version - 1);
    return this.write(caller, id, attempt, (state) => {
      const agent = reached(state, caller, reach);
      assertExpected(agent, caller);
      return decide(agent, attempt.id);
    });
  }

  /** Decides on whatever stands under an id, which may be nothing. Without an id, a new one is made. */
  async put(
    caller: Caller,
    agentId: string | undefined,
    decide: (state: Agent | undefined) => AgentEvent[],
  ): Promise<Written> {
    const attempt = await this.idempotency.begin(caller);
    return this.write(caller, agentId ?? attempt.id, attempt, decide);
  }

  private async write(
    caller: Caller,
    agentId: string,
    attempt: Attempt,
    decide: (state: Agent | undefined) => AgentEvent[] | Promise<AgentEvent[]>,
  ): Promise<Written> {
    const { workspaceId } = caller;
    const outcome = await this.idempotency.execute(agentStream, { workspaceId, agentId }, attempt, decide, {
      escort: (before, after) => {
        const seat = seatOf(after);
        return sameJson(seatOf(before), seat)
          ? undefined
          : this.org.escort(workspaceId, { agentId, seat }, caller);
      },
    });
    return this.conclude(outcome, attempt);
  }

  private async conclude(
    { state, events, repeated }: RepeatableOutcome<Agent | undefined, AgentEvent>,
    { origin }: Attempt,
  ): Promise<Written> {
    if (!state) throw new Error('A decision left no agent behind.');
    const version = events.findLast(makesVersion)?.data.version;
    if (version === state.budgetVersion && version > 1) {
      await this.budget.reconsider(state, origin).catch((error: unknown) => {
        // The edit is stored, and the budget's reactor will follow it up.
        if (!(error instanceof Unavailable)) throw error;
      });
    }
    // A repeated request gets the answer that it got the first time.
    const agent = repeated && version !== undefined ? (await this.history.at(state, version)).agent : state;
    return { agent, events };
  }
}
