import { assertMayNameSpace, RunMemory } from '@muster/activity';
import { AgentFinder, keyOf } from '@muster/agents';
import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Refused } from '@muster/kernel';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { check, checkStream, type GuardrailChecked } from '../domain/checks';
import { guardrailStream, type ActionClass } from '../domain/rules';

export interface Question {
  actions: ActionClass[];
  runId?: string;
  spaceId?: string;
}

/** A command, as the answer is given only after the check is on record. */
export class CheckActions extends Command<GuardrailChecked> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
    readonly question: Question,
  ) {
    super();
  }
}

@CommandHandler(CheckActions)
export class CheckActionsHandler implements ICommandHandler<CheckActions> {
  constructor(
    private readonly agents: AgentFinder,
    private readonly runs: RunMemory,
    private readonly streams: Streams,
  ) {}

  async execute({
    caller,
    ref,
    question: { actions, runId, spaceId },
  }: CheckActions): Promise<GuardrailChecked> {
    const key = keyOf(await this.agents.find(caller, ref));
    assertMayNameSpace(caller.actor, spaceId);
    const run = runId === undefined ? null : await this.runs.find(key, runId);
    if (run === undefined) throw Refused.field('runId', 'names no run of this agent', 'unknown_reference');

    const rules = await this.streams.current(guardrailStream, { workspaceId: key.workspaceId });
    const data = check(
      rules,
      { agentId: key.agentId, spaceId: spaceId ?? run?.spaceId ?? null },
      actions,
      runId ?? null,
    );
    await this.streams.execute(checkStream, key, caller, () => [{ type: 'GuardrailChecked', data }]);
    return data;
  }
}
