import {
  AgentWriter,
  mapSides,
  OrgService,
  profileWarnings,
  reportingCycle,
  type Conflict,
  type DecideOnAgent,
  type Definition,
} from '@muster/agents';
import { mapConcurrently, yieldIfBusy } from '@muster/async';
import { Refused } from '@muster/domain';
import { sameJson } from '@muster/json';
import { Injectable } from '@nestjs/common';
import { FileStore } from '../files/file-store.service';
import type { AgentFile, ReadFile } from '../format/agent-file';
import { importAgent, incomingDefinition, isAncestorOf, mergeAgent, type AgentMerge } from './agent-import.decisions';
import { AgentPlanner } from './agent-planner.service';
import { agentDiff, fieldsOfDiff } from './import-diff';
import { failedResult, importConflicts, type FileResult } from './import-report';
import type { ImportContext, Imported, Incoming } from './incoming';
import { KnownAgents } from './known-agents.service';
import type { Placement } from './placement';
import { unknownManager } from './references';
import type { SkillResolver } from './skill-importer.service';
import { writeOrder } from './write-order';

type Write = (agentId: string, decide: DecideOnAgent) => Promise<unknown>;

type NameOf = (agentId: string) => string;

interface Merged extends AgentMerge {
  placement: Placement;
  incoming: Definition;
}

@Injectable()
export class AgentImporter {
  constructor(
    private readonly writer: AgentWriter,
    private readonly org: OrgService,
    private readonly planner: AgentPlanner,
    private readonly knownAgents: KnownAgents,
    private readonly store: FileStore,
  ) {}

  async import(context: ImportContext, files: Incoming<AgentFile>[], skills: SkillResolver): Promise<Imported> {
    const { caller, dryRun } = context;
    const org = await this.org.loadSettled(caller.workspaceId, caller);
    const { placements, missing } = await this.planner.plan(context, org, files, skills);
    const results = new Map<ReadFile, FileResult>();
    const unborn = new Set(placements.flatMap(({ agentId, existing }) => (existing ? [] : agentId)));
    const record = ({ file, agentId, existing, resolved, warnings }: Placement, result: FileResult): void => {
      if (result.outcome === 'created') unborn.delete(agentId);
      const exists = existing !== undefined || (!dryRun && !unborn.has(agentId));
      const name = existing?.known.name ?? resolved.name;
      results.set(file, { agentId: exists ? agentId : null, name, warnings, ...result });
      context.onImported();
    };

    const newNames = new Map(placements.map(({ agentId, resolved }) => [agentId, resolved.name]));
    const nameOf: NameOf = (id) => org.nodes.get(id)?.name ?? newNames.get(id) ?? id;

    const moves = [];
    for (const merged of await mapConcurrently(placements, (placement) => this.merge(placement, context))) {
      const { placement, conflicts, definition } = merged;
      const { target } = placement.file;
      if (conflicts.length > 0 && !context.preferred)
        record(placement, { outcome: 'conflict', conflicts: importConflicts(withManagerNames(conflicts, nameOf)) });
      else if (target && target.version === undefined && target.agentId !== placement.agentId)
        record(
          placement,
          failedResult(Refused.field('agentId', 'names no agent, or that of another file', 'unknown_reference')),
        );
      else moves.push({ ...merged, agentId: placement.agentId, managerId: definition.reportsTo });
    }
    const { writable, looping } = writeOrder(moves, org);
    for (const { placement } of looping) record(placement, failedResult(reportingCycle(), placement.file.lines));

    const write: Write = dryRun ? this.writer.dryRun(caller, org) : (id, decide) => this.writer.put(caller, id, decide);
    for (const move of writable) {
      const merged = unborn.has(move.managerId ?? '')
        ? await this.merge(withoutManager(move.placement), context)
        : move;
      record(merged.placement, await this.importOne(context, merged, write, nameOf));
      // A dry run does no I/O, so it would otherwise block other requests.
      await yieldIfBusy();
    }
    return { results, missing };
  }

  private async merge(placement: Placement, { preferred }: ImportContext): Promise<Merged> {
    const incoming = incomingDefinition(placement);
    if (!placement.existing) return { placement, incoming, definition: incoming, conflicts: [] };
    const { known, ancestry } = placement.existing;
    const current = known.agent.definition;
    let { base } = ancestry;
    const differs = (side: Definition): boolean =>
      !sameJson({ ...side, agentMdPath: '' }, { ...incoming, agentMdPath: '' });
    if (differs(base) && differs(current) && known.agent.version > ancestry.version + 1) {
      for await (const later of this.knownAgents.versionsSince(known.agent, ancestry))
        if (isAncestorOf(incoming, later, base)) base = later;
    }
    return { placement, incoming, ...mergeAgent({ base, current, incoming }, preferred) };
  }

  private async importOne(context: ImportContext, merged: Merged, write: Write, nameOf: NameOf): Promise<FileResult> {
    const { placement, definition, incoming, conflicts } = merged;
    const { agentId, file, existing } = placement;
    const agent = existing?.known.agent;
    const decide: DecideOnAgent = (state) => importAgent(state, placement, definition, context);
    try {
      // Decide once beforehand, so that no file is stored for an agent that is refused.
      if (decide(agent).length > 0) {
        await this.store.assertNoNewCredentials(context.caller, file.contents);
        if (!context.dryRun) await this.store.store(context.caller, file.contents);
        await write(agentId, decide);
      }
    } catch (error) {
      return { ...failedResult(error, file.lines), warnings: [] };
    }
    const withManagerName = (side: Definition): Definition => ({
      ...side,
      reportsTo: side.reportsTo && nameOf(side.reportsTo),
    });
    const diff = agent && agentDiff(withManagerName(agent.definition), withManagerName(definition));
    const isUpdate = diff !== undefined && fieldsOfDiff(diff).length > 0;
    return {
      outcome: !agent ? 'created' : isUpdate ? 'updated' : 'unchanged',
      name: definition.name,
      warnings: [
        ...placement.warnings,
        ...profileWarnings(definition),
        ...(agent?.archived ? [`${definition.name} is archived, and stays so until you unarchive it.`] : []),
      ],
      diff: isUpdate ? diff : null,
      conflicts: importConflicts(withManagerNames(conflicts, nameOf)),
      kept: agent ? fieldsOfDiff(agentDiff(incoming, definition)) : [],
      movedFrom: existing?.movedFrom?.slice(1) ?? null,
    };
  }
}

function withManagerNames(conflicts: Conflict[], nameOf: NameOf): Conflict[] {
  return conflicts.map(({ field, ...sides }) => ({
    field,
    ...mapSides(sides, (side) => (field === 'reportsTo' && typeof side === 'string' ? nameOf(side) : side)),
  }));
}

/** For a file whose manager's own file was refused. */
function withoutManager(placement: Placement): Placement {
  const { file, existing, resolved, warnings } = placement;
  return {
    ...placement,
    resolved: { ...resolved, reportsTo: existing?.ancestry.base.reportsTo ?? null },
    warnings: [...warnings, unknownManager(file.reportsTo ?? '')],
  };
}
