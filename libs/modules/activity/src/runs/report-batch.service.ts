import type { Agent } from '@muster/agents';
import { yieldIfBusy } from '@muster/async';
import { Refused, Unavailable } from '@muster/domain';
import { assertOwnRun, type Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { RunReceipts, type ReportReceipt } from './run-receipts.service';
import type { RunReport } from './run-report';
import { RunReporter, type ReportOnRun } from './run-reporter.service';

export interface AddressedReport extends RunReport {
  /** The agent's id, or `@name`. */
  agentId: string;
  runId: string;
}

export type ReportOutcome = Pick<ReportReceipt, 'directive' | 'warnings'> | Refused | Unavailable;

interface Group {
  agent: Agent;
  /** `index` is the report's place in the batch. */
  reports: (ReportOnRun & { index: number })[];
}

/** Stores a batch of reports with one append for each agent. */
@Injectable()
export class ReportBatches {
  constructor(
    private readonly reporter: RunReporter,
    private readonly receipts: RunReceipts,
  ) {}

  async store(caller: Caller, reports: (AddressedReport | Refused)[]): Promise<ReportOutcome[]> {
    const agents = await this.findAgents(caller, reports);
    const [outcomes, groups] = [[] as ReportOutcome[], new Map<string, Group>()];
    for (const [index, report] of reports.entries()) {
      const agent = agents[index] as Agent | Refused | Unavailable;
      if (agent instanceof Error) outcomes[index] = agent;
      else if (!(report instanceof Refused)) {
        const group = groups.get(agent.id) ?? { agent, reports: [] };
        if (agent.version > group.agent.version) group.agent = agent;
        group.reports.push({ index, runId: report.runId, report });
        groups.set(agent.id, group);
      }
    }

    const storing = [...groups.values()].map(async (group) => {
      await yieldIfBusy();
      const own = await this.storeGroup(caller, group).catch((error: unknown) =>
        group.reports.map(() => ownFailure(error)),
      );
      for (const [at, { index }] of group.reports.entries()) outcomes[index] = own[at] as ReportOutcome;
    });
    await Promise.all(storing);
    return outcomes;
  }

  /** For each report, its agent or why it has none. */
  private findAgents(
    caller: Caller,
    reports: (AddressedReport | Refused)[],
  ): Promise<(Agent | Refused | Unavailable)[]> {
    const lookups = new Map<string, Promise<Agent>>();
    const find = async (report: AddressedReport | Refused): Promise<Agent> => {
      if (report instanceof Refused) throw report;
      const { agentId, runId, version } = report;
      assertOwnRun(caller.tokenRunId, runId);
      const key = `${version} ${agentId}`;
      const lookup = lookups.get(key) ?? this.reporter.agentWith(caller, agentId, version);
      lookups.set(key, lookup);
      return lookup;
    };
    return Promise.all(reports.map((report) => find(report).catch(ownFailure)));
  }

  private async storeGroup(caller: Caller, { agent, reports }: Group): Promise<ReportOutcome[]> {
    const results = await this.reporter.store(caller, agent, reports);
    const stored = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    const activity = stored.at(-1)?.state;
    const changes = stored.map(({ result }) => result);
    const directives = activity && (await this.receipts.directivesAfter(caller, agent, activity, changes));
    return results.map((result) => {
      if (result.status === 'rejected') return ownFailure(result.reason);
      const { run, warnings } = result.value.result;
      return { directive: directives?.get(run.id) as ReportReceipt['directive'], warnings };
    });
  }
}

/** Any other error is a fault of Muster's, and fails the request. Reports can be repeated, so that loses nothing. */
function ownFailure(error: unknown): Refused | Unavailable {
  if (error instanceof Refused || error instanceof Unavailable) return error;
  throw error;
}
