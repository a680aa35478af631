import { AgentFinder, keyOf, type Agent } from '@muster/agents';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { monthOf, Refused } from '@muster/kernel';
import { Prefixes } from '@muster/prompts';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { activityStream } from '../domain/activity';
import type { Budget } from '../domain/budget';
import { reportRun, type Reporting } from '../domain/reports';
import type { Run, RunReport } from '../domain/run';
import { RunMemory } from '../read-models/run-memory';
import { runView, type RunView } from '../read-models/run-queries';
import { BudgetKeeper } from './budget-keeper';

export interface ReportReceipt {
  run: RunView;
  budget: Budget;
}

export class ReportRun extends Command<ReportReceipt> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
    readonly runId: string,
    readonly report: RunReport,
  ) {
    super();
  }
}

@CommandHandler(ReportRun)
export class ReportRunHandler implements ICommandHandler<ReportRun> {
  constructor(
    private readonly agents: AgentFinder,
    private readonly memory: RunMemory,
    private readonly streams: Streams,
    private readonly budgets: BudgetKeeper,
    private readonly prefixes: Prefixes,
  ) {}

  async execute({ caller, ref, runId, report: given }: ReportRun): Promise<ReportReceipt> {
    const agent = await this.agents.find(caller, ref, { deleted: true });
    const [key, terms] = [keyOf(agent), await this.budgets.termsOf(agent, 'view')];
    const report = { ...given, prefixHashOfVersion: await this.inferPrefixHash(agent, given, caller) };
    const { silenceTimeoutMinutes } = agent.definition;
    const recall = await this.memory.prepare(key, runId);

    let decided!: Reporting;
    const { state } = await this.streams.execute(activityStream, key, caller, async (activity, moment) => {
      decided = {
        runId,
        known: await recall(activity, moment),
        report,
        terms,
        silenceTimeoutMinutes,
        now: moment.now,
      };
      // A deleted agent starts no run, but what its last runs cost still counts.
      if (agent.deletedAt !== null && !decided.known) throw Refused.notFound('agent');
      return reportRun(activity, decided);
    });
    const run = (state.recent.get(runId)?.run ?? decided.known) as Run;
    return {
      run: runView(agent.id, run),
      budget: await this.budgets.budgetAt(key, state, terms, monthOf(decided.now), 'view'),
    };
  }

  /** A prompt that cannot be found or kept must not cost a report its spend. */
  private async inferPrefixHash(
    agent: Agent,
    { version, prefixHash }: RunReport,
    caller: Caller,
  ): Promise<string | undefined> {
    if (version === undefined || prefixHash !== undefined) return undefined;
    try {
      return (await this.prefixes.of(agent, version, caller)).prefixHash;
    } catch (error) {
      if (error instanceof Refused) return undefined;
      throw error;
    }
  }
}
