import {
  AgentWriter,
  canSee,
  complete,
  createAgent,
  editAgent,
  OrgKeeper,
  reached,
  reportingCycle,
  type Agent,
  type AgentEvent,
  type Org,
} from '@muster/agents';
import type { Caller } from '@muster/identity';
import { Ids } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import type { AgentFile, ReadFile } from '../domain/agent-file';
import type { Member } from '../domain/matching';
import { placeFiles, unknownManager, type Placement } from '../domain/placement';
import { writeOrder } from '../domain/write-order';
import { failure, type Result } from './report';

type Write = (agentId: string, decide: (state: Agent | undefined) => AgentEvent[]) => Promise<AgentEvent[]>;

@Injectable()
export class AgentImporter {
  constructor(
    private readonly writer: AgentWriter,
    private readonly org: OrgKeeper,
    private readonly ids: Ids,
  ) {}

  async import(caller: Caller, files: AgentFile[], dryRun: boolean): Promise<Map<ReadFile, Result>> {
    const org = await this.org.settled(caller.workspaceId, caller);
    const placements = placeFiles(files, org, membersOf(org, caller), () => this.ids.next());
    const { writable, looping } = writeOrder(placements, org);
    const write: Write = dryRun
      ? this.writer.rehearsal(caller, org)
      : async (agentId, decide) => (await this.writer.put(caller, agentId, decide)).events;

    const results = new Map<ReadFile, Result>();
    const unborn = new Set(placements.filter(({ isNew }) => isNew).map(({ agentId }) => agentId));
    const record = ({ file, agentId, isNew, name, warnings }: Placement, result: Result): void => {
      if (result.outcome === 'created') unborn.delete(agentId);
      const exists = !isNew || (!dryRun && !unborn.has(agentId));
      results.set(file, { agentId: exists ? agentId : null, name, warnings, ...result });
    };
    for (const placement of looping) record(placement, failure(reportingCycle(), placement.file.lines));
    for (const planned of writable) {
      const placement = unborn.has(planned.managerId ?? '') ? withoutManager(planned) : planned;
      const result = await write(placement.agentId, (state) => decide(state, placement, caller)).then(
        ([event]): Result => ({ outcome: !event ? 'unchanged' : placement.isNew ? 'created' : 'updated' }),
        (error: unknown) => ({ ...failure(error, placement.file.lines), warnings: [] }),
      );
      record(placement, result);
    }
    return results;
  }
}

function membersOf({ seats }: Org, caller: Caller): Member[] {
  return [...seats].flatMap(([id, seat]) => (canSee(caller, id, seat.privateTo) ? { ...seat, id } : []));
}

/** The manager's own file has failed. */
function withoutManager(placement: Placement): Placement {
  const warnings = [...placement.warnings, unknownManager(placement.file.reportsTo ?? '')];
  return { ...placement, managerId: undefined, warnings };
}

function decide(state: Agent | undefined, placement: Placement, caller: Caller): AgentEvent[] {
  const { file, name, agentMdPath, managerId, isNew } = placement;
  const fields = {
    ...file.fields,
    name,
    agentMdPath,
    ...(managerId !== undefined && { reportsTo: managerId }),
  };
  if (isNew) return createAgent(state, complete({ title: name, ...fields }), caller, { cause: 'import' });
  const agent = reached(state, caller);
  return editAgent(agent, complete({ ...agent.definition, ...fields }), caller, { cause: 'import' });
}
