import { agentStream, effectivePolicy, keyOf, type Agent } from '@muster/agents';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Clock } from '@muster/kernel';
import { Settings } from '@muster/settings';
import { Injectable } from '@nestjs/common';
import { childTerms, rootOf, treeLimits, type Parent } from '../domain/dispatch';
import type { ChildTerms, Run, RunRef } from '../domain/run';
import { admitChild, runTreeStream } from '../domain/run-tree';
import { RunMemory } from '../read-models/run-memory';

/** A tree spans agents, so it has a stream of its own, whose revision settles races for its last slot. */
@Injectable()
export class ChildAdmissions {
  constructor(
    private readonly streams: Streams,
    private readonly memory: RunMemory,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  async admit(caller: Caller, parentAgent: Agent, parentRun: Run, child: RunRef): Promise<ChildTerms> {
    const { workspaceId } = caller;
    const parent = await this.parentOf(parentAgent, parentRun);
    const terms = childTerms(parent, child.agentId, this.clock.now());
    const tree = { workspaceId, agentId: terms.root.agentId, id: terms.root.runId };

    await this.streams.execute(runTreeStream, tree, caller, async (slots, { now }) => {
      const withRuns = slots.map(async (slot) => ({
        ...slot,
        run: await this.memory.find({ workspaceId, agentId: slot.child.agentId }, slot.child.runId),
      }));
      return admitChild(
        await Promise.all(withRuns),
        { child, parent: terms.parent },
        treeLimits(parent),
        now,
      );
    });
    return terms;
  }

  private async parentOf(agent: Agent, run: Run): Promise<Parent> {
    const { agentId } = rootOf(agent.id, run);
    const root =
      agentId === agent.id
        ? undefined
        : await this.streams.current(agentStream, { ...keyOf(agent), agentId });
    return {
      agentId: agent.id,
      run,
      policy: effectivePolicy(agent.definition, this.settings.subagents),
      rootPolicy: effectivePolicy((root ?? agent).definition, this.settings.subagents),
    };
  }
}
