import { Streams, type Moment } from '@muster/event-log';
import { qualifiedId, type AgentKey } from '@muster/kernel';
import { Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import DataLoader from 'dataloader';
import { activityStream, type Activity } from '../domain/activity';
import { carriesRun, type ActivityEvent } from '../domain/events';
import { lastTraceOf, recentRun, type RecentRuns } from '../domain/recent-runs';
import type { Run } from '../domain/run';
import { activityProjection, runDocId } from './activity.projection';

/** Past this, MongoDB counts as away, and the stream is read instead. */
const INDEX_TIMEOUT_MS = 1_000;

/** What is known of a run from the stream's events up to `revision`, at least. */
interface Recollection {
  run: Run | undefined;
  revision: number;
}

const NOTHING: Recollection = { run: undefined, revision: -1 };

export type Recall = (activity: Activity, moment: Moment<ActivityEvent>) => Promise<Run | undefined>;

/**
 * Finds a run that the folded state no longer holds. The runs' read model serves as an index: it says how
 * far into the stream it has got, and the rest is read from the log. So a lagging or absent MongoDB makes
 * a decision slower, and never wrong.
 */
@Injectable()
export class RunMemory {
  private readonly index = new DataLoader<{ agent: string; runId: string }, Recollection>(
    (asked) => this.lookUp(asked),
    {
      cache: false,
      batchScheduleFn: setImmediate,
    },
  );

  constructor(
    private readonly streams: Streams,
    private readonly projections: Projections,
  ) {}

  /** The run with every report that any process has acknowledged. */
  async find(key: AgentKey, runId: string): Promise<Run | undefined> {
    const { recent } = await this.streams.current(activityStream, key);
    return (await this.recollect(key, runId, recent)).run;
  }

  /** Does the slow part before the command queues, where it holds up no other. */
  async prepare(key: AgentKey, runId: string): Promise<Recall> {
    const seen = await this.streams.view(activityStream, key);
    const found = await this.recollect(key, runId, seen.recent);
    let known: Recollection = { run: found.run, revision: Math.max(found.revision, seen.recent.revision) };

    return async ({ recent }, { unstored }) => {
      const remembered =
        recentRun(recent, runId)?.run ?? unstored.map((event) => runIn(event, runId)).findLast(Boolean);
      if (remembered || recent.forgottenUpTo <= known.revision) return remembered ?? known.run;
      const lastStored = (unstored[0]?.revision ?? Infinity) - 1;
      known = await this.readOn(key, runId, known, Math.min(lastTraceOf(recent, runId), lastStored));
      return known.run;
    };
  }

  private async recollect(key: AgentKey, runId: string, recent: RecentRuns): Promise<Recollection> {
    const kept = recentRun(recent, runId);
    if (kept) return kept;
    const upTo = lastTraceOf(recent, runId);
    if (upTo === NOTHING.revision) return NOTHING;
    return this.readOn(key, runId, await this.index.load({ agent: qualifiedId(key), runId }), upTo);
  }

  private async readOn(
    key: AgentKey,
    runId: string,
    known: Recollection,
    upTo: number,
  ): Promise<Recollection> {
    if (known.revision >= upTo) return known;
    let { run, revision } = known;
    for await (const event of this.streams.events(activityStream, key, { from: revision + 1 })) {
      run = runIn(event, runId) ?? run;
      revision = event.revision;
    }
    return { run, revision };
  }

  private async lookUp(asked: readonly { agent: string; runId: string }[]): Promise<Recollection[]> {
    const ids = asked.map(({ agent, runId }) => runDocId(agent, runId));
    const found = await this.projections.peek(
      activityProjection,
      INDEX_TIMEOUT_MS,
      async ({ presence, runs }) => {
        // The stamps first: the runs that are read after them are at least as new.
        const agents = [...new Set(asked.map(({ agent }) => agent))];
        const stamps = await presence
          .find({ _id: { $in: agents } }, { projection: { revision: 1 } })
          .toArray();
        const docs = await runs.find({ _id: { $in: ids } }).toArray();
        return {
          revisions: new Map(stamps.map(({ _id, revision }) => [_id, revision])),
          runs: new Map(docs.map(({ _id, run }) => [_id, run])),
        };
      },
    );
    return asked.map(({ agent, runId }) => ({
      run: found?.runs.get(runDocId(agent, runId)),
      revision: found?.revisions.get(agent) ?? NOTHING.revision,
    }));
  }
}

function runIn(event: ActivityEvent, runId: string): Run | undefined {
  return carriesRun(event) && event.data.run.id === runId ? event.data.run : undefined;
}
