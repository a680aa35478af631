import { AgentFinder, keyOf } from '@muster/agents';
import type { Caller } from '@muster/identity';
import { Refused } from '@muster/kernel';
import { Prefixes } from '@muster/prompts';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { RunMemory } from './run-memory';

export interface RunPrompt {
  runId: string;
  /** `unknown`: the runner named no version or hash, or one that Muster never gave out. */
  status: 'known' | 'unknown';
  version: number | null;
  prefixHash: string | null;
  prefix: string | null;
}

export class GetRunPrompt extends Query<RunPrompt> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
    readonly runId: string,
  ) {
    super();
  }
}

@QueryHandler(GetRunPrompt)
export class GetRunPromptHandler implements IQueryHandler<GetRunPrompt> {
  constructor(
    private readonly agents: AgentFinder,
    private readonly memory: RunMemory,
    private readonly prefixes: Prefixes,
  ) {}

  async execute({ caller, ref, runId }: GetRunPrompt): Promise<RunPrompt> {
    const key = keyOf(await this.agents.find(caller, ref, { deleted: true, hiddenFromAuditor: true }));
    const run = await this.memory.find(key, runId);
    if (!run) throw Refused.notFound('run');
    const { version, prefixHash } = run;
    const prefix = prefixHash === null ? null : await this.prefixes.kept(key, prefixHash);
    return { runId, status: prefix === null ? 'unknown' : 'known', version, prefixHash, prefix };
  }
}
