import { AgentFinder, agentStreamKey, type Agent } from '@muster/agents';
import { Refused, type Decision } from '@muster/domain';
import { Streams, type Outcome } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { omit } from '@muster/json';
import { PrefixService } from '@muster/prompts';
import { Injectable } from '@nestjs/common';
import { activityStream, type Activity, type ActivityEvent } from '../activity';
import { CapService } from '../budgets/cap.service';
import { PriceService } from '../prices/price.service';
import { RunIndex } from '../run-index/run-index.service';
import { isUnknownVersion, versionWarnings } from './report-warnings';
import type { Run } from './run';
import type { RunReport } from './run-report';
import { reportRun, type RunChange } from './run.decisions';

export type StoredReport = Outcome<Activity, ActivityEvent, RunChange>;

export interface ReportOnRun {
  runId: string;
  report: RunReport;
}

/** Stores reports, one or many, in their agent's stream. */
@Injectable()
export class RunReporter {
  constructor(
    private readonly agents: AgentFinder,
    private readonly runIndex: RunIndex,
    private readonly streams: Streams,
    private readonly caps: CapService,
    private readonly prices: PriceService,
    private readonly prefixes: PrefixService,
  ) {}

  /** Another process may just have made the reported version, so read the log before treating it as unknown. */
  async agentWith(caller: Caller, ref: string, version = 1): Promise<Agent> {
    const seen = await this.agents.find(caller, ref, { includeDeleted: true });
    return version <= seen.version ? seen : this.agents.findLatest(caller, seen.id, { includeDeleted: true });
  }

  /** Decides on them in order. All that they need is read first, so that they join the queue together and share an append. */
  async store(caller: Caller, agent: Agent, reports: ReportOnRun[]): Promise<PromiseSettledResult<StoredReport>[]> {
    const key = agentStreamKey(agent);
    const [terms, prices] = [await this.caps.termsOf(agent, 'cached'), await this.prices.priceListFor(agent, 'cached')];
    const { silenceTimeoutMinutes } = agent.definition;
    const isAgentDeleted = agent.deletedAt !== null;

    const deciders = await Promise.all(
      reports.map(async ({ runId, report: sent }) => {
        const report = await this.withKnownPrompt(agent, sent, caller);
        const decide = (
          activity: Activity,
          { now }: { now: Date },
          known: Run | undefined,
        ): Decision<ActivityEvent, RunChange> => {
          const input = { runId, report, terms, prices, silenceTimeoutMinutes, isAgentDeleted, known, now };
          const { events, result } = reportRun(activity, input);
          const warnings = [...versionWarnings(sent.version, agent.version), ...result.warnings];
          return { events, result: { ...result, warnings } };
        };
        return { load: await this.runIndex.prepareLookup(key, runId), decide };
      }),
    );
    return Promise.allSettled(deciders.map((decider) => this.streams.execute(activityStream, key, caller, decider)));
  }

  /** Drops a version that the agent never had, and adds the hash of one that it had. A failure must not lose the cost. */
  private async withKnownPrompt(agent: Agent, report: RunReport, caller: Caller): Promise<RunReport> {
    const { version, prefixHash } = report;
    if (isUnknownVersion(version, agent.version)) return omit(report, ['version']);
    if (version === undefined || prefixHash !== undefined) return report;
    try {
      return { ...report, prefixHashOfVersion: (await this.prefixes.render(agent, { version }, caller)).prefixHash };
    } catch (error) {
      if (error instanceof Refused) return report;
      throw error;
    }
  }
}
