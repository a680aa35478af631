import { Idempotency, type Attempt, type Escort, type RepeatableOutcome } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Refused, sameJson, type Stored } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { BudgetStops } from '../budget-stops';
import { agentStream, evolveAgent, type Agent } from '../domain/agent';
import { BLANK, touchesModel, type Definition } from '../domain/definition';
import { changesBudget, fieldsSetBy, makesVersion, type AgentEvent } from '../domain/events';
import { settlePassword } from '../domain/mail';
import { seatOf, withChange, type Org } from '../domain/org';
import { assertAllowed } from '../domain/org-rules';
import { assertExpected } from '../domain/versions';
import { reached, type Reach } from '../domain/visibility';
import { ModelChecks } from '../model-checks';
import { AgentFinder } from '../read-models/agent-finder';
import { AgentHistory } from '../read-models/agent-history';
import { leaveToReactor } from './follow-up';
import { MailPasswords } from './mail-passwords';
import { OrgKeeper } from './org-keeper';

export interface Written {
  agent: Agent;
  events: Stored<AgentEvent>[];
}

/** The one way into an agent's stream, so that no route can miss the org's rules, the vault or the budget. */
@Injectable()
export class AgentWriter {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly finder: AgentFinder,
    private readonly history: AgentHistory,
    private readonly org: OrgKeeper,
    private readonly budget: BudgetStops,
    private readonly models: ModelChecks,
    private readonly passwords: MailPasswords,
  ) {}

  /** Decides on an agent that exists, that the caller reaches, and that is at the version expected. */
  async change(
    caller: Caller,
    ref: string,
    decide: (agent: Agent, requestId: string) => AgentEvent[] | Promise<AgentEvent[]>,
    { password, ...reach }: Reach & { password?: string | null } = {},
  ): Promise<Written> {
    const { id, version } = await this.finder.find(caller, ref, reach);
    // Each version is an event, so the stream has certainly reached this revision.
    const attempt = await this.idempotency.begin(caller, version - 1);
    return this.write(
      caller,
      id,
      attempt,
      (state) => {
        const agent = reached(state, caller, reach);
        assertExpected(agent, caller);
        return decide(agent, attempt.id);
      },
      password,
    );
  }

  /** Decides on whatever stands under an id, which may be nothing. Without an id, a new one is made. */
  async put(
    caller: Caller,
    agentId: string | undefined,
    decide: (state: Agent | undefined) => AgentEvent[],
    password?: string | null,
  ): Promise<Written> {
    const attempt = await this.idempotency.begin(caller);
    return this.write(caller, agentId ?? attempt.id, attempt, decide, password);
  }

  /** A `put` that stores nothing. Each is judged in the org as those before it would have left it. */
  rehearsal(
    caller: Caller,
    settled: Org,
  ): (agentId: string, decide: (state: Agent | undefined) => AgentEvent[]) => Promise<AgentEvent[]> {
    let org = settled;
    return async (agentId, decide) => {
      const state = await this.finder.tryFind(caller, agentId);
      const events = decide(state);
      const definition = await this.checkedDefinition(caller, state, events);
      const seat = seatOf({
        createdBy: caller.actor,
        imported: false,
        deletedAt: null,
        ...state,
        definition,
      });
      assertAllowed(org, { agentId, seat }, caller);
      org = withChange(org, { agentId, seat });
      return events;
    };
  }

  private async write(
    caller: Caller,
    agentId: string,
    attempt: Attempt,
    decide: (state: Agent | undefined) => AgentEvent[] | Promise<AgentEvent[]>,
    password?: string | null,
  ): Promise<Written> {
    const key = { workspaceId: caller.workspaceId, agentId };
    const staged = this.passwords.stage(key, password, attempt.origin);
    const decideFully = async (state: Agent | undefined): Promise<AgentEvent[]> => {
      const events = await decide(state);
      await this.checkedDefinition(caller, state, events);
      return [...events, ...settlePassword(state, events, staged.secretId, caller)];
    };
    const outcome = await this.idempotency
      .execute(agentStream, key, attempt, decideFully, {
        escort: (before, after) => staged.escorting(this.orgEscort(caller, agentId, before, after)),
      })
      .catch(async (error: unknown) => {
        if (error instanceof Refused) await staged.discard();
        throw error;
      });
    // A racing try of the same request has won, with a copy of its own.
    if (outcome.repeated) await staged.discard();
    return this.conclude(outcome, attempt);
  }

  /** The definition after the events, once its model is known to allow it. */
  private async checkedDefinition(
    { workspaceId }: Caller,
    state: Agent | undefined,
    events: AgentEvent[],
  ): Promise<Definition> {
    const changes = events.filter(makesVersion).map(fieldsSetBy).at(-1) ?? {};
    const definition = { ...BLANK, ...state?.definition, ...changes };
    if (touchesModel(changes, state?.definition)) await this.models.assertFits(workspaceId, definition);
    return definition;
  }

  private orgEscort(caller: Caller, agentId: string, before?: Agent, after?: Agent): Escort | undefined {
    const seat = seatOf(after);
    return sameJson(seatOf(before), seat)
      ? undefined
      : this.org.escort(caller.workspaceId, { agentId, seat }, caller);
  }

  private async conclude(
    { state, events, repeated }: RepeatableOutcome<Agent | undefined, AgentEvent>,
    { origin }: Attempt,
  ): Promise<Written> {
    if (!state) throw new Error('A decision left no agent behind.');
    if (events.some(changesBudget)) await this.budget.reconsider(state, origin).catch(leaveToReactor);
    await this.passwords.react(events).catch(leaveToReactor);
    return { agent: repeated ? await this.asFirstAnswered(state, events) : state, events };
  }

  /** A repeated request gets the answer that it got the first time. */
  private async asFirstAnswered(now: Agent, events: Stored<AgentEvent>[]): Promise<Agent> {
    const made = events.findLast(makesVersion);
    if (!made) return now;
    const { agent } = await this.history.at(now, made.data.version);
    return events.filter(({ revision }) => revision > made.revision).reduce(evolveAgent, agent);
  }
}
