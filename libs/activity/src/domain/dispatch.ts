import type { EffectivePolicy, Lifecycle } from '@muster/agents';
import { Refused } from '@muster/kernel';
import { isFinished, type ChildTerms, type Run, type RunRef } from './run';

export interface Parent {
  agentId: string;
  run: Run;
  policy: EffectivePolicy;
  /** That of the agent whose run began the tree. An agent further down can narrow its limits, and never widen them. */
  rootPolicy: EffectivePolicy;
}

export interface TreeLimits {
  maxConcurrent: number;
  maxPerParent: number;
}

export function assertTakesWork({ lifecycleStatus }: Lifecycle, refuseWhenPaused: boolean): void {
  if (lifecycleStatus === 'archived')
    throw Refused.conflict('agent_archived', 'The agent is archived, and takes no work.');
  if (lifecycleStatus === 'paused' && refuseWhenPaused)
    throw Refused.conflict(
      'agent_paused',
      'The agent is paused, and this workspace refuses dispatch to paused agents.',
    );
}

export function rootOf(agentId: string, run: Run): RunRef {
  return run.child?.root ?? { agentId, runId: run.id };
}

export function treeLimits({ policy, rootPolicy }: Parent): TreeLimits {
  return {
    maxConcurrent: Math.min(policy.children.max_concurrent, rootPolicy.children.max_concurrent),
    maxPerParent: policy.children.max_per_parent,
  };
}

/** What a child of this parent runs under. It is refused here for any cause but a full tree. */
export function childTerms(
  { agentId, run, policy, rootPolicy }: Parent,
  childAgentId: string,
  now: Date,
): ChildTerms {
  const { children, interaction } = policy;
  const depth = (run.child?.depth ?? 0) + 1;
  const maxDepth = Math.min(children.max_depth, rootPolicy.children.max_depth);
  const parentDeadline = run.child ? Date.parse(run.child.deadline) : Infinity;

  if (isFinished(run)) throw Refused.conflict('parent_finished', 'The parent run has finished.');
  if (parentDeadline <= now.getTime())
    throw Refused.conflict('parent_past_deadline', 'The parent run is past its deadline.');
  if (childAgentId !== agentId && !interaction.spawn_agent_ids.includes(childAgentId))
    throw Refused.conflict(
      'spawn_not_granted',
      "That agent is not in this agent's interaction.spawn_agent_ids.",
    );
  if (depth > maxDepth)
    throw Refused.conflict(
      'max_depth_reached',
      `The child would be at depth ${depth}, and children.max_depth is ${maxDepth}.`,
    );

  const denied = [
    ...(run.child?.deniedTools ?? []),
    ...interaction.child_tool_deny,
    ...(depth === maxDepth ? interaction.child_leaf_tool_deny : []),
  ];
  return {
    parent: { agentId, runId: run.id },
    root: rootOf(agentId, run),
    depth,
    deadline: new Date(
      Math.min(now.getTime() + children.timeout_seconds * 1000, parentDeadline),
    ).toISOString(),
    deniedTools: [...new Set(denied)].sort(),
    archiveAfterMinutes: children.archive_after_minutes,
  };
}
