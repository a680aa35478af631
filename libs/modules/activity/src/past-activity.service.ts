import { agentStreamKey, isBudgetStop, stoppedMonthAfter, type Agent } from '@muster/agents';
import { isAfter, type AgentKey, type Month } from '@muster/domain';
import { EventReader, Streams, type LoggedEvent, type Position } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import { activityStream, type ActivityEvent } from './activity';
import { addToRunSummary, lastActivity, NO_RUNS, type RunSummary } from './presence/run-summary';
import type { Run } from './runs/run';
import { isRunEvent } from './runs/run.events';

@Injectable()
export class PastActivity {
  constructor(
    private readonly streams: Streams,
    private readonly reader: EventReader,
  ) {}

  /** `present` is the read model's summary, which spares the replay for an agent that has done nothing since `time`. */
  async runSummary(agent: Agent, time: Date, present?: RunSummary & { revision: number }): Promise<RunSummary> {
    const key = agentStreamKey(agent);
    if (present && (await this.isStateAt(key, present.revision, time))) return present;

    const runs = new Map<string, Pick<Run, 'status' | 'startedAt'>>();
    let summary = NO_RUNS;
    for await (const event of this.reader.stream(activityStream, key)) {
      if (isAfter(event, time)) break;
      if (!isRunEvent(event)) continue;
      const { id, status, startedAt } = event.data.run;
      summary =
        event.type === 'RunLogged'
          ? addToRunSummary(summary, runs.get(id), event.data)
          : { ...summary, lastActivityAt: lastActivity(summary, event.data.run) };
      runs.set(id, { status, startedAt });
    }
    return summary;
  }

  /** The month of the budget stop as it was before the `isLater` events. Reads backwards, as the stream is long. */
  async stoppedIn(key: AgentKey, isLater: (event: LoggedEvent<ActivityEvent>) => boolean): Promise<Month | null> {
    const currentState = await this.streams.cached(activityStream, key);
    if (currentState.budgetMonth === '') return null;
    let hasChangedSince = false;
    for await (const event of this.reader.stream(activityStream, key, { backwards: true })) {
      if (isLater(event)) hasChangedSince ||= isBudgetStop(event);
      else if (!hasChangedSince) return currentState.stoppedIn;
      else if (isBudgetStop(event)) return stoppedMonthAfter(event);
    }
    return null;
  }

  /** The same, at a position that the subscription has reached. */
  async stoppedInAt(key: AgentKey, position: Position): Promise<Month | null> {
    const present = await this.streams.unchangedSince(activityStream, key, position);
    return present ? present.state.stoppedIn : this.stoppedIn(key, (event) => event.position > position);
  }

  private async isStateAt(key: AgentKey, revision: number, time: Date): Promise<boolean> {
    for await (const event of this.reader.stream(activityStream, key, { from: Math.max(0, revision) }))
      if (event.revision > revision || isAfter(event, time)) return event.revision > revision && isAfter(event, time);
    return true;
  }
}
