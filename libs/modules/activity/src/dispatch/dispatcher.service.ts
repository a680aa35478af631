import {
  agentStreamKey,
  effectivePolicy,
  lifecycleOf,
  profileWarnings,
  type Agent,
  type EffectivePolicy,
  type Lifecycle,
  type StoredFile,
} from '@muster/agents';
import { PinnedLibrary, type AgentSkill, type ModelChoice, type RuntimeProfile } from '@muster/catalogue';
import { Settings } from '@muster/config';
import { Clock } from '@muster/domain';
import { Idempotency, Streams, type RequestAttempt } from '@muster/event-store';
import { workspaceStream, type Caller } from '@muster/identity';
import { pick } from '@muster/json';
import { PrefixService, PromptService, type Prompt } from '@muster/prompts';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../activity';
import { BudgetService } from '../budgets/budget.service';
import { RunIndex } from '../run-index/run-index.service';
import { RunTokens } from '../run-tokens/run-tokens.service';
import { ADMISSION_TTL_MS } from '../run-trees/run-tree.decisions';
import type { Run } from '../runs/run';
import { RunViews, type RunView } from '../runs/run-view.service';
import { CancelService } from '../stopping/cancel.service';
import type { Directive } from '../stopping/directive';
import { StopService } from '../stopping/stop.service';
import { assertDispatchable, dispatchRun } from './dispatch.decisions';
import { RunContexts } from './run-context.service';
import { modelIdOf, toolSettingsOf, type ToolSettings } from './tool-settings';
import { VersionChooser, type VersionChoice } from './version-chooser.service';

/** The pending run, with all that a runtime needs to start it. */
export interface Dispatch extends RunView, Lifecycle {
  /** Says so when the agent is paused, or its profile is too long for the prompt. */
  warnings: string[];
  prompt: Prompt;
  model: ModelChoice;
  tools: ToolSettings;
  skills: AgentSkill[];
  companionFiles: StoredFile[];
  runtimeProfile: RuntimeProfile | null;
  policy: EffectivePolicy;
  /** A token for this run alone. Give it to the run, in place of the agent's. */
  runToken: string;
  directive: Directive;
}

export interface DispatchOrder {
  runId?: string;
  context?: string;
  chooseVersion(runId: string): Promise<VersionChoice>;
  /** Returns the run's space, hand-off and parent, or throws. It is not called for a retry. */
  linkToOrigin(runId: string): Promise<Partial<Pick<Run, 'spaceId' | 'handoffFrom' | 'child'>>>;
}

@Injectable()
export class Dispatcher {
  constructor(
    private readonly streams: Streams,
    private readonly idempotency: Idempotency,
    private readonly runIndex: RunIndex,
    private readonly budgets: BudgetService,
    private readonly prefixes: PrefixService,
    private readonly prompts: PromptService,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly views: RunViews,
    private readonly versions: VersionChooser,
    private readonly library: PinnedLibrary,
    private readonly stops: StopService,
    private readonly cancellations: CancelService,
    private readonly tokens: RunTokens,
    private readonly contexts: RunContexts,
  ) {}

  /** The run stores the request's id, so that a retry finds it. */
  async dispatch(caller: Caller, agent: Agent, order: DispatchOrder): Promise<Dispatch> {
    await this.stops.assertNoEmergency(agent.workspaceId, 'latest');
    const attempt = await this.idempotency.begin(caller);
    const runId = order.runId ?? attempt.id;
    const lifecycle = lifecycleOf(agent, await this.budgets.isStopped(agent, 'latest'));
    const earlier = attempt.claim && (await this.runIndex.find(agentStreamKey(agent), runId));
    const run =
      earlier?.dispatchId === attempt.id ? earlier : await this.start(agent, lifecycle, attempt, runId, order);
    // An ancestor may have been cancelled after this child was admitted.
    return this.describe(
      caller,
      agent,
      lifecycle,
      await this.cancellations.inherit(caller, agentStreamKey(agent), run),
      order.context,
    );
  }

  private async start(
    agent: Agent,
    lifecycle: Lifecycle,
    attempt: RequestAttempt,
    runId: string,
    order: DispatchOrder,
  ): Promise<Run> {
    const workspace = await this.streams.latest(workspaceStream, { workspaceId: agent.workspaceId });
    assertDispatchable(lifecycle, workspace?.refuseDispatchWhenPaused ?? false);
    const { served, ...labelling } = await order.chooseVersion(runId);
    const { version, prefixHash, definition } = await this.prefixes.render(agent, served, attempt.origin);
    const facts = {
      dispatchId: attempt.id,
      ...labelling,
      version,
      prefixHash,
      modelId: definition.modelId,
    };
    if (order.context) await this.contexts.keep(agentStreamKey(agent), attempt.id, order.context, attempt.origin);
    const lookUpRun = await this.runIndex.prepareLookup(agentStreamKey(agent), runId);
    const admissionExpiresAt = this.clock.now().getTime() + ADMISSION_TTL_MS;
    const fields = { ...facts, ...(await order.linkToOrigin(runId)) };

    const { result: run } = await this.streams.execute(activityStream, agentStreamKey(agent), attempt.origin, {
      load: this.stops.unlessEmergency(agent.workspaceId, lookUpRun),
      decide: (_, { now }, known) => dispatchRun(known, { runId, fields, admissionExpiresAt }, now),
    });
    return run;
  }

  private async describe(
    caller: Caller,
    agent: Agent,
    lifecycle: Lifecycle,
    run: Run,
    context?: string,
  ): Promise<Dispatch> {
    const { workspaceId } = agent;
    const served = await this.versions.servedTo(agent, run);
    const rendering = await this.prefixes.renderAsDispatched(agent, served, run.prefixHash, caller);
    const { definition } = rendering;
    return {
      ...(await this.views.of(caller, agent.id, run)),
      ...lifecycle,
      warnings: [
        ...lifecycle.pausedBy.map((cause) => `The agent is paused by ${cause === 'hand' ? 'hand' : 'its budget'}.`),
        ...profileWarnings(definition),
      ],
      prompt: await this.prompts.withSuffix(agent, rendering, context),
      model: { ...pick(definition, ['adapterId', 'effort', 'contextSize']), modelId: modelIdOf(definition) },
      tools: toolSettingsOf(definition),
      companionFiles: definition.companionFiles,
      skills: await this.library.skillsFor(workspaceId, definition, served),
      runtimeProfile: await this.library.runtimeProfileFor(workspaceId, definition, served),
      runToken: this.tokens.mint(agentStreamKey(agent), run, caller),
      directive: await this.stops.directiveFor(agent, run, 'cached'),
      policy: effectivePolicy(definition, this.settings.subagents),
    };
  }
}
