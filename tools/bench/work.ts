import { randomUUID } from 'node:crypto';
import type { Call } from './load';

const SENTENCE = 'Read the whole request, say what you will do, do it with care, and report what you saw. ';

/** With the default system prompt and the identity block, a prompt comes to about 5 KB. */
export const PERSONA = SENTENCE.repeat(54);

export function each(count: number, callFor: (agentId: string) => Call): Call[] {
  return Array.from({ length: count }, (_, index) => callFor(`agent-${index}`));
}

/** Goes round the agents, with so many calls in a row for each. */
export function around(count: number, callFor: (agentId: string) => Call, inARow = 1): () => Call {
  let next = 0;
  return () => callFor(`agent-${Math.floor(next++ / inARow) % count}`);
}

export function creations(): () => Call {
  return around(Infinity, (id) => ({
    method: 'PUT',
    path: `/v1/admin/agents/${id}`,
    body: { name: id, title: 'Analyst', persona: PERSONA, monthlyBudgetCents: 100_000_000 },
  }));
}

export function edits(agents: number): () => Call {
  return around(agents, (id) => ({
    method: 'PATCH',
    path: `/v1/admin/agents/${id}/profile`,
    body: { title: randomUUID() },
  }));
}

/** One report for each run, so each makes an event, whichever overtakes another. */
export function finishedRuns(agents: number): () => Call {
  const body = { status: 'completed', modelId: 'm', costCents: 1.5 };
  return around(agents, (id) => ({ method: 'PUT', path: `/v1/agents/${id}/runs/${randomUUID()}`, body }));
}

/** Runs with random ids, each reported as running and, a few hundred calls later, as completed. */
export function reports(agents: number, inARow = 1): () => Call {
  const running: string[] = [];
  const start = (id: string): Call => {
    const path = `/v1/agents/${id}/runs/${randomUUID()}`;
    running.push(path);
    return {
      method: 'PUT',
      path,
      body: { status: 'running', modelId: 'm', costCents: 0.25, inputTokens: 1200 },
    };
  };
  const begin = around(agents, start, inARow);
  const body = { status: 'completed', modelId: 'm', costCents: 1.5, inputTokens: 4800, outputTokens: 900 };
  return () => (running.length < 200 ? begin() : { method: 'PUT', path: running.shift() as string, body });
}
