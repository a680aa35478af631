import { MusterError, RunStoppedError } from './errors';
import type { Reply } from './transport';
import type { OperationId, Schemas } from './types';

/** A run, by its agent's id or `@name`. */
export interface RunAddress {
  id: string;
  runId: string;
}

export interface Watcher extends RunAddress {
  controller: AbortController;
}

const CARRY_A_DIRECTIVE: OperationId[] = ['reportRun', 'createHold', 'settleHold', 'checkGuardrails', 'getDirective'];

/** Aborts a run's signal when any answer about that run says to stop. */
export class RunWatchers {
  readonly all = new Set<Watcher>();

  async observe<Body>(
    operation: OperationId,
    input: Partial<RunAddress> & { body?: { runId?: string } },
    answer: Promise<Reply<Body>>,
  ): Promise<Reply<Body>> {
    if (this.all.size === 0 || !CARRY_A_DIRECTIVE.includes(operation)) return answer;
    const run = { id: input.id, runId: input.runId ?? input.body?.runId };
    try {
      const reply = await answer;
      const body = reply.body as Schemas['Directive'] & { directive?: Schemas['Directive'] };
      this.obey(run, body.directive ?? body);
      return reply;
    } catch (error) {
      if (error instanceof MusterError) this.obey(run, error.directive);
      throw error;
    }
  }

  obey({ id, runId }: Partial<RunAddress>, directive: Schemas['Directive'] | undefined): void {
    if (!directive?.reason) return;
    for (const watcher of this.all)
      if (watcher.id === id && watcher.runId === runId) watcher.controller.abort(new RunStoppedError(directive.reason));
  }
}
