import { ignoreOutage, Refused, type StoredEvent } from '@muster/domain';
import {
  Idempotency,
  inSequence,
  type BeforeAppend,
  type IdempotentOutcome,
  type RequestAttempt,
} from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { sameJson } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { agentStream, evolveAgent, type Agent, type AgentEvent } from './agent';
import { AgentFinder } from './agent-finder.service';
import { BudgetStops } from './budget-stops.port';
import { DEFAULT_DEFINITION, touchesModel } from './definition/definition';
import { assertAgentVersion } from './definition/definition.decisions';
import { changesBudget, fieldsSetBy, isVersionEvent } from './definition/definition.events';
import { LabelService } from './labels/label.service';
import { labelsMovedWithoutReview, withStaleReleases } from './labels/release-request.decisions';
import { MailPasswordService } from './mail/mail-password.service';
import { decidePasswordEvents } from './mail/mail.decisions';
import { ModelChecks } from './model-checks.port';
import { applyOrgChange, orgNodeOf, type Org } from './org/org';
import { assertOrgChangeAllowed } from './org/org.decisions';
import { OrgService } from './org/org.service';
import { AgentHistory } from './versions/agent-history.service';
import { requireAccessible, type LookupOptions } from './visibility';

export type DecideOnAgent = (state: Agent | undefined) => AgentEvent[];

export interface AgentWriteResult {
  agent: Agent;
  events: StoredEvent<AgentEvent>[];
}

/** All writes to an agent's stream go through here, so that none can skip the org's rules, a review, the vault or the budget. */
@Injectable()
export class AgentWriter {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly finder: AgentFinder,
    private readonly history: AgentHistory,
    private readonly org: OrgService,
    private readonly budget: BudgetStops,
    private readonly models: ModelChecks,
    private readonly passwords: MailPasswordService,
    private readonly labels: LabelService,
  ) {}

  /** Runs a decision on an existing agent, if the caller may see it and it is at the version in `If-Match`. */
  async change(
    caller: Caller,
    ref: string,
    decide: (agent: Agent, requestId: string) => AgentEvent[],
    { password, ...lookup }: LookupOptions & { password?: string | null } = {},
  ): Promise<AgentWriteResult> {
    const { id, version } = await this.finder.find(caller, ref, lookup);
    // Each version is an event, so the stream has reached at least this revision.
    const attempt = await this.idempotency.begin(caller, version - 1);
    const decideIfAllowed: DecideOnAgent = (state) => {
      const agent = requireAccessible(state, caller, lookup);
      assertAgentVersion(agent, caller);
      return decide(agent, attempt.id);
    };
    return this.write(caller, id, attempt, decideIfAllowed, password);
  }

  /** Runs a decision on the agent with this id, which may not exist yet. Without an id, a new one is generated. */
  async put(
    caller: Caller,
    agentId: string | undefined,
    decide: DecideOnAgent,
    password?: string | null,
  ): Promise<AgentWriteResult> {
    const attempt = await this.idempotency.begin(caller);
    return this.write(caller, agentId ?? attempt.id, attempt, decide, password);
  }

  /** Returns a `put` that stores nothing. Each call is checked against the org as the earlier calls would leave it. */
  dryRun(caller: Caller, settled: Org): (agentId: string, decide: DecideOnAgent) => Promise<AgentEvent[]> {
    let org = settled;
    return async (agentId, decide) => {
      const state = await this.finder.tryFind(caller, agentId);
      const events = decide(state);
      const before = state?.definition ?? DEFAULT_DEFINITION;
      const definition = { ...before, ...events.filter(isVersionEvent).map(fieldsSetBy).at(-1) };
      if (touchesModel(before, definition)) await this.models.assertFits(caller.workspaceId, definition);
      const seat = orgNodeOf({
        createdBy: caller.actor,
        imported: false,
        origin: null,
        deletedAt: null,
        ...state,
        definition,
      });
      assertOrgChangeAllowed(org, { agentId, seat }, caller);
      org = applyOrgChange(org, { agentId, seat });
      return events;
    };
  }

  private async write(
    caller: Caller,
    agentId: string,
    attempt: RequestAttempt,
    decide: DecideOnAgent,
    password?: string | null,
  ): Promise<AgentWriteResult> {
    const key = { workspaceId: caller.workspaceId, agentId };
    const staged = this.passwords.stage(key, password, attempt.origin);
    const decideAll: DecideOnAgent = (state) => {
      const events = withStaleReleases(state, decide(state));
      return [...events, ...decidePasswordEvents(state, events, staged.secretId, caller)];
    };

    const outcome = await this.idempotency
      .execute(agentStream, key, attempt, decideAll, {
        beforeAppend: (before, after, events) =>
          inSequence(
            this.reviewCheck(before, after, events),
            this.modelCheck(before, after),
            staged.store,
            this.orgIntent(caller, agentId, before, after),
          ),
      })
      .catch(async (error: unknown) => {
        if (error instanceof Refused) await staged.discard();
        throw error;
      });
    // An earlier try of the same request has stored its own copy of the password.
    if (outcome.repeated) await staged.discard();
    return this.finishWrite(outcome, attempt);
  }

  private async finishWrite(
    { state, events, repeated }: IdempotentOutcome<Agent | undefined, AgentEvent>,
    { origin }: RequestAttempt,
  ): Promise<AgentWriteResult> {
    if (!state) throw new Error('A decision left no agent behind.');
    if (events.some(changesBudget)) await this.budget.reevaluate(state, origin).catch(ignoreOutage);
    await this.passwords.react(events).catch(ignoreOutage);
    return { agent: repeated ? await this.agentAfterFirstTry(state, events) : state, events };
  }

  private async agentAfterFirstTry(now: Agent, events: StoredEvent<AgentEvent>[]): Promise<Agent> {
    const made = events.findLast(isVersionEvent);
    if (!made) return now;
    const { agent } = await this.history.at(now, made.data.version);
    return events.filter(({ revision }) => revision > made.revision).reduce(evolveAgent, agent);
  }

  private reviewCheck(
    before: Agent | undefined,
    after: Agent | undefined,
    events: AgentEvent[],
  ): BeforeAppend | undefined {
    if (!before || !after || before.labels === after.labels) return undefined;
    return () => this.labels.assertUnprotected(after.workspaceId, labelsMovedWithoutReview(before, after, events));
  }

  private modelCheck(before?: Agent, after?: Agent): BeforeAppend | undefined {
    if (!after || !touchesModel(before?.definition ?? DEFAULT_DEFINITION, after.definition)) return undefined;
    return () => this.models.assertFits(after.workspaceId, after.definition);
  }

  private orgIntent(caller: Caller, agentId: string, before?: Agent, after?: Agent): BeforeAppend | undefined {
    const node = orgNodeOf(after);
    if (sameJson(orgNodeOf(before), node)) return undefined;
    return this.org.recordIntent(caller.workspaceId, { agentId, seat: node }, caller);
  }
}
