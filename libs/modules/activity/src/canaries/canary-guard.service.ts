import { agentStream, agentStreamKey, withdrawFailingCanaries, withStaleReleases, type Agent } from '@muster/agents';
import { onBehalfOf, type Origin } from '@muster/domain';
import { Streams } from '@muster/event-store';
import { Injectable } from '@nestjs/common';
import type { Activity } from '../activity';

/** Withdraws failing canaries. It runs when a run finishes, and again before a dispatch in case that process crashed. */
@Injectable()
export class CanaryGuard {
  constructor(private readonly streams: Streams) {}

  /** Returns the agent as it is afterwards. */
  async enforce(agent: Agent, { canaryTallies }: Activity, cause: Origin): Promise<Agent> {
    if (withdrawFailingCanaries(agent, canaryTallies).length === 0) return agent;
    const origin = onBehalfOf(cause, 'canary-guard');
    const { state = agent } = await this.streams.execute(agentStream, agentStreamKey(agent), origin, (latest) =>
      latest?.deletedAt === null ? withStaleReleases(latest, withdrawFailingCanaries(latest, canaryTallies)) : [],
    );
    return state;
  }
}
