import { randomUUID } from 'node:crypto';
import { CONNECTIONS, type Call } from './load';

const SENTENCE = 'Read the whole request, say what you will do, do it with care, and report what you saw. ';

/** With the default system prompt and the identity block, a prompt comes to about 5 KB. */
export const PERSONA = SENTENCE.repeat(54);

export const BATCH_REPORTS = 500;

export const HIGH_CAP = 100_000_000;
export const HOLD = { modelId: 'gpt-4o', inputTokens: 4800, maxOutputTokens: 1000 };
export const USED = { inputTokens: 1200, outputTokens: 300 };

export function promptOf(id: string): Call {
  return { method: 'GET', path: `/v1/agents/${id}/prompt` };
}

/** The same call for every connection. */
export function repeated(path: string): Call[] {
  return Array.from({ length: CONNECTIONS }, () => ({ method: 'GET', path }));
}

export function onePerAgent(count: number, callFor: (agentId: string) => Call): Call[] {
  return Array.from({ length: count }, (_, index) => callFor(`agent-${index}`));
}

export function roundRobin(count: number, callFor: (agentId: string) => Call, inARow = 1): () => Call {
  let next = 0;
  return () => callFor(`agent-${Math.floor(next++ / inARow) % count}`);
}

export function creations(): () => Call {
  return roundRobin(Infinity, (id) => ({
    method: 'PUT',
    path: `/v1/admin/agents/${id}`,
    body: { name: id, title: 'Analyst', persona: PERSONA, monthlyBudgetCents: HIGH_CAP },
  }));
}

export function edits(agents: number): () => Call {
  return roundRobin(agents, (id) => ({
    method: 'PATCH',
    path: `/v1/admin/agents/${id}/profile`,
    body: { title: randomUUID() },
  }));
}

/** One report per run, so that each stores an event in whatever order they arrive. */
export function finishedRuns(agents: number): () => Call {
  const body = { status: 'completed', modelId: 'm', costCents: 1.5 };
  return roundRobin(agents, (id) => ({ method: 'PUT', path: `/v1/agents/${id}/runs/${randomUUID()}`, body }));
}

/** A new hold, or the settlement of one that was granted. */
export function holdsAndSettlements(agents: number, prefix: string): () => Call {
  const granted: string[] = [];
  const hold = roundRobin(agents, (id) => {
    const path = `/v1/agents/${prefix}${id}/runs/held/holds`;
    const onAnswer = (body: string): unknown => granted.push(`${path}/${(JSON.parse(body) as { id: string }).id}`);
    return { method: 'POST', path, body: HOLD, onAnswer };
  });
  return () => (granted.length > 0 ? { method: 'PUT', path: granted.shift() as string, body: USED } : hold());
}

/** The same reports as `reports`, in batches. With `onShed`, a report that gets 503 does not fail the benchmark. */
export function reportBatches(agents: number, inARow = 1, onShed?: () => void): () => Call {
  const next = reports(agents, inARow);
  const item = (): object => {
    const { path, body } = next();
    const [, , , agentId, , runId] = path.split('/');
    return { agentId, runId, ...body };
  };
  const onAnswer = (body: string): void => {
    if (!body.includes('"code"')) return;
    const { items = [] } = JSON.parse(body) as { items?: { status: number }[] };
    for (const item of items.filter(({ status }) => status !== 200)) {
      if (item.status !== 503 || !onShed) throw new Error(`A report was refused: ${JSON.stringify(item)}`);
      onShed();
    }
  };
  const body = (): object => ({ reports: Array.from({ length: BATCH_REPORTS }, item) });
  return () => ({ method: 'POST', path: '/v1/run-reports', body: body(), onAnswer });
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
  const begin = roundRobin(agents, start, inARow);
  const body = { status: 'completed', modelId: 'm', costCents: 1.5, inputTokens: 4800, outputTokens: 900 };
  return () => (running.length < 200 ? begin() : { method: 'PUT', path: running.shift() as string, body });
}
