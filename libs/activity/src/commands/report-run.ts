import { AgentFinder, keyOf } from '@muster/agents';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { monthOf } from '@muster/kernel';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { activityStream } from '../domain/activity';
import { budgetOf, termsOf, type Budget } from '../domain/budget';
import { reportRun, type Reporting } from '../domain/reports';
import type { Run, RunReport } from '../domain/run';
import { RunMemory } from '../read-models/run-memory';
import { runView, type RunView } from '../read-models/run-queries';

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
  ) {}

  async execute({ caller, ref, runId, report }: ReportRun): Promise<ReportReceipt> {
    const agent = await this.agents.find(caller, ref);
    const [key, terms] = [keyOf(agent), termsOf(agent)];
    const recall = await this.memory.prepare(key, runId);

    let decided!: Reporting;
    const { state } = await this.streams.execute(activityStream, key, caller, async (activity, moment) => {
      decided = { runId, known: await recall(activity, moment), report, terms, now: moment.now };
      return reportRun(activity, decided);
    });
    const run = (state.recent.get(runId)?.run ?? decided.known) as Run;
    return { run: runView(agent.id, run), budget: budgetOf(state, terms, monthOf(decided.now)) };
  }
}
