import { agentStream } from '@muster/agents';
import { Clock, IdGenerator, type AgentKey, type Origin } from '@muster/domain';
import { Streams, type Freshness } from '@muster/event-store';
import { PeriodicJob, Projections, type Task } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../activity';
import { ActivityProjection, type RunDoc } from '../activity.projection';
import { CanaryGuard } from '../canaries/canary-guard.service';
import { tallyCanary } from '../canaries/canary.decisions';
import { RunIndex } from '../run-index/run-index.service';
import { OPEN_STATUSES } from '../runs/run';
import { logRun } from '../runs/run.decisions';
import { UptimeService } from './uptime.service';
import { endIfOverdue, PENDING_EXPIRES_MS, SHORTEST_SILENCE_MS } from './watchdog.decisions';

export const CANDIDATES_PER_ROUND = 500;

/** Ends silent runs, and children past their deadline. The read model finds candidates, and the log decides. */
@Injectable()
export class Watchdog extends PeriodicJob {
  readonly name = 'watchdog';
  private skipCount = 0;

  constructor(
    private readonly projections: Projections,
    private readonly streams: Streams,
    private readonly runIndex: RunIndex,
    private readonly uptime: UptimeService,
    private readonly canaries: CanaryGuard,
    private readonly clock: Clock,
    ids: IdGenerator,
  ) {
    super(ids);
  }

  async findDueTasks(): Promise<Task[]> {
    const since = await this.uptime.since();
    const now = this.clock.now();
    return (await this.candidates(now)).map(({ workspaceId, agentId, run }) => async (origin) => {
      const key = { workspaceId, agentId };
      if (endIfOverdue(run, await this.timeoutOf(key, 'cached'), now, since))
        await this.end(key, run.id, since, origin);
    });
  }

  /** Thousands of runs can be quiet but not yet overdue, so each round takes the next page of them. */
  private async candidates(now: Date): Promise<RunDoc[]> {
    const ago = (ms: number): string => new Date(now.getTime() - ms).toISOString();
    const silent = { 'run.status': 'running', 'run.lastSeenAt': { $lte: ago(SHORTEST_SILENCE_MS) } };
    const unclaimed = { 'run.status': 'pending', 'run.createdAt': { $lte: ago(PENDING_EXPIRES_MS) } };
    const late = {
      'run.status': { $in: OPEN_STATUSES },
      'run.child.depth': { $gt: 0 },
      'run.child.deadline': { $lte: ago(0) },
    };
    const limit = CANDIDATES_PER_ROUND;
    const [running, pending, children] = await this.projections.read(ActivityProjection, {}, ({ runs }) =>
      Promise.all([
        runs.find(silent, { sort: { 'run.lastSeenAt': 1 }, skip: this.skipCount, limit }).toArray(),
        runs.find(unclaimed, { limit }).toArray(),
        runs.find(late, { limit }).toArray(),
      ]),
    );
    this.skipCount = running.length < limit ? 0 : this.skipCount + limit;
    return [...running, ...pending, ...children];
  }

  private async end(key: AgentKey, runId: string, since: Date, origin: Origin): Promise<void> {
    const timeout = await this.timeoutOf(key, 'latest');
    const { state } = await this.streams.execute(activityStream, key, origin, {
      load: await this.runIndex.prepareLookup(key, runId),
      decide(activity, { now }, run) {
        const ended = run && endIfOverdue(run, timeout, now, since);
        return ended ? [...logRun(ended, now), ...tallyCanary(activity, run, ended)] : [];
      },
    });
    const agent = await this.streams.cached(agentStream, key);
    if (agent) await this.canaries.enforce(agent, state, origin);
  }

  private async timeoutOf(key: AgentKey, freshness: Freshness): Promise<number | null> {
    return (await this.streams[freshness](agentStream, key))?.definition.silenceTimeoutMinutes ?? null;
  }
}
