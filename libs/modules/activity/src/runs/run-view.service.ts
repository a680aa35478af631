import { agentStream, isAccessible } from '@muster/agents';
import { Streams } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { deriveRunLiveState, type RunLiveState } from '../presence/live-state';
import type { Run } from './run';
import { runAsSeenBy, type SeenRun } from './seen-run';

export interface RunView extends SeenRun {
  agentId: string;
  liveState: RunLiveState;
  /** The trace of the first request about the run that had one, in W3C form. Only reads and lists of runs show it. */
  traceparent?: string;
}

@Injectable()
export class RunViews {
  constructor(private readonly streams: Streams) {}

  async of(caller: Caller, agentId: string, run: Run): Promise<RunView> {
    const seen = await runAsSeenBy(run, (otherId) => this.sees(caller, otherId));
    return { agentId, liveState: deriveRunLiveState(run), ...seen };
  }

  private async sees(caller: Caller, agentId: string): Promise<boolean> {
    const key = { workspaceId: caller.workspaceId, agentId };
    const agent = await this.streams.lookUp(agentStream, key, (state) => state);
    return agent !== undefined && isAccessible(agent, caller, { includeDeleted: true });
  }
}
