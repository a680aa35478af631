import type { Lifecycle } from '@muster/agents';
import { maskCredentials } from '@muster/credentials';
import { Refused, Unavailable, type Decision, type StreamDefinition } from '@muster/domain';
import type { ActivityEvent } from '../activity';
import { newRun, type Run } from '../runs/run';
import { logRun } from '../runs/run.decisions';
import { runContextEvents, type RunContextEvent } from './run-context.events';

/** One stream for each dispatch that had a context. Its state is whether that is kept. */
export const runContextStream: StreamDefinition<boolean, RunContextEvent> = {
  category: 'runcontext',
  events: runContextEvents,
  initial: false,
  evolve: () => true,
};

/** The run is given its context as it was sent. Only the kept copy is masked. */
export function keepContext(isKept: boolean, context: string): RunContextEvent[] {
  return isKept ? [] : [{ type: 'RunContextKept', data: { context: maskCredentials(context) } }];
}

export function assertDispatchable({ lifecycleStatus }: Lifecycle, refuseWhenPaused: boolean): void {
  if (lifecycleStatus === 'archived')
    throw Refused.conflict('agent_archived', 'The agent is archived, and takes no work.');
  if (lifecycleStatus === 'paused' && refuseWhenPaused)
    throw Refused.conflict(
      'agent_paused',
      'The agent is paused, and this workspace refuses dispatch to paused agents.',
    );
}

export interface RunToDispatch {
  runId: string;
  /** What dispatch knows about the run: its prompt, its model and its place. */
  fields: Partial<Run> & { dispatchId: string };
  /** When a child's admission to its run tree expires, in milliseconds since 1970. */
  admissionExpiresAt: number;
}

/** `known` is the stored run with this id, if there is one. A retry of the same request gets that run back. */
export function dispatchRun(
  known: Run | undefined,
  { runId, fields, admissionExpiresAt }: RunToDispatch,
  now: Date,
): Decision<ActivityEvent, Run> {
  if (known?.dispatchId === fields.dispatchId) return { events: [], result: known };
  if (known) throw Refused.conflict('run_exists', `The agent has a run ${runId} already.`);
  if (fields.child && now.getTime() > admissionExpiresAt)
    throw new Unavailable('busy', 'The dispatch took so long that its admission has lapsed.');
  const run = { ...newRun(runId, now), ...fields };
  return { events: logRun(run, now), result: run };
}
