import { mapConcurrently } from '@muster/async';
import { Handles, QueryOf } from '@muster/cqrs';
import { Clock, monthOf } from '@muster/domain';
import type { Caller } from '@muster/identity';
import { pageBy, type Page, type PageRequest } from '@muster/paging';
import { findPage, Projections } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { lifecycleOf, type Lifecycle } from '../lifecycle/lifecycle';
import { agentFromDoc } from '../registry/agent-doc.projection';
import { RegistryProjection } from '../registry/registry.projection';
import { ownerOf } from '../visibility';
import { OrphanFinder, type OrphanedAgent } from './orphan-finder.service';

export class ListOrphans extends QueryOf<{ caller: Caller; page: PageRequest }, Page<OrphanedAgent>>() {}

/** All that admins and auditors are shown of someone's private agent, beyond the audit log. */
export interface PrivateAgent extends Lifecycle {
  id: string;
  name: string;
  /** The subject who sees it. */
  owner: string;
  /** When the owner left the workspace, if they have. */
  leftAt: string | null;
}

export class ListPrivateAgents extends QueryOf<{ caller: Caller; page: PageRequest }, Page<PrivateAgent>>() {}

@Injectable()
export class OrphanQueries {
  constructor(
    private readonly orphans: OrphanFinder,
    private readonly projections: Projections,
    private readonly clock: Clock,
  ) {}

  @Handles(ListPrivateAgents)
  async listPrivateAgents({ caller, page: request }: ListPrivateAgents): Promise<Page<PrivateAgent>> {
    const filter = { workspaceId: caller.workspaceId, deleted: false, privateTo: { $ne: null } };
    const page = await this.projections.read(RegistryProjection, caller, ({ agents }) =>
      findPage(agents, { filter, sort: { nameKey: 1, _id: 1 } }, request),
    );
    const items = await mapConcurrently(page.items, async (doc) => {
      const agent = agentFromDoc(doc);
      return {
        id: agent.id,
        name: agent.definition.name,
        owner: ownerOf(agent),
        leftAt: (await this.orphans.orphanedAt(agent, 'cached')) ?? null,
        ...lifecycleOf(agent, doc.stoppedIn === monthOf(this.clock.now())),
      };
    });
    return { ...page, items };
  }

  @Handles(ListOrphans)
  async listOrphans({ caller, page }: ListOrphans): Promise<Page<OrphanedAgent>> {
    return pageBy(await this.orphans.inWorkspace(caller.workspaceId), ({ name }) => name, page);
  }
}
