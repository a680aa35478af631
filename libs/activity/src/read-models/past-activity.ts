import { isBudgetStop, keyOf, stoppedInAfter, type Agent } from '@muster/agents';
import { Streams, type Logged } from '@muster/event-log';
import { isAfter, type AgentKey, type Month } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { activityStream } from '../domain/activity';
import { carriesRun, type ActivityEvent } from '../domain/events';
import type { Run } from '../domain/run';
import { lastActivity, NO_RUNS, tallyRun, type Tally } from '../domain/tally';

/** An agent's runs and stops as they stood at an earlier point. */
@Injectable()
export class PastActivity {
  constructor(private readonly streams: Streams) {}

  async tally(agent: Agent, time: Date): Promise<Tally> {
    const runs = new Map<string, Pick<Run, 'status' | 'startedAt'>>();
    let tally = NO_RUNS;
    for await (const event of this.streams.events(activityStream, keyOf(agent))) {
      if (isAfter(event, time)) break;
      if (!carriesRun(event)) continue;
      const { id, status, startedAt } = event.data.run;
      tally =
        event.type === 'RunLogged'
          ? tallyRun(tally, runs.get(id), event.data)
          : { ...tally, lastActivityAt: lastActivity(tally, event.data.run) };
      runs.set(id, { status, startedAt });
    }
    return tally;
  }

  /** The month of the stop that was on record before the later events. The stream is long, so this works back. */
  async stoppedIn(key: AgentKey, isLater: (event: Logged<ActivityEvent>) => boolean): Promise<Month | null> {
    const present = await this.streams.view(activityStream, key);
    if (present.budgetMonth === '') return null;
    let hasChangedSince = false;
    for await (const event of this.streams.events(activityStream, key, { backwards: true })) {
      if (isLater(event)) hasChangedSince ||= isBudgetStop(event);
      else if (!hasChangedSince) return present.stoppedIn;
      else if (isBudgetStop(event)) return stoppedInAfter(event);
    }
    return null;
  }
}
