import { agentView, isAccessible, type AgentView } from '@muster/agents';
import { mapConcurrently } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, monthOf } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { cursorOf, FeedCursors } from '../reading/feed-cursors.service';
import { RegistryHistory } from './registry-history.service';

export interface RegistrySnapshot {
  items: AgentView[];
  /** Follow the feed from here to get exactly the changes that the items do not include. */
  cursor: string;
}

export class GetSnapshot extends QueryOf<{ caller: Caller }, RegistrySnapshot>() {}

@Injectable()
export class SnapshotQueries {
  constructor(
    private readonly registry: RegistryHistory,
    private readonly cursors: FeedCursors,
    private readonly clock: Clock,
  ) {}

  @Handles(GetSnapshot)
  async getSnapshot({ caller }: GetSnapshot): Promise<RegistrySnapshot> {
    const now = await this.cursors.now();
    const all = await this.registry.agents(caller.workspaceId, now.position, monthOf(this.clock.now()));
    return {
      items: await mapConcurrently(
        all.filter(({ agent }) => isAccessible(agent, caller, {})),
        ({ agent, isBudgetStopped }) => agentView(agent, isBudgetStopped, caller.actor.id),
      ),
      cursor: cursorOf(now),
    };
  }
}
