import {
  assertNoCapRaise,
  createAgent,
  editAgent,
  mapSides,
  mergeDefinitions,
  ThreeWayMerge,
  type Agent,
  type AgentEvent,
  type AgentOrigin,
  type Conflict,
  type Definition,
  type Side,
  type Sides,
} from '@muster/agents';
import { pick, sameJson } from '@muster/json';
import { definitionIn } from '../format/agent-file';
import { changedMeanwhile } from './import-report';
import { byPath, type ImportContext } from './incoming';
import type { Placement } from './placement';

export interface AgentMerge {
  definition: Definition;
  conflicts: Conflict[];
}

/** The agent as its file describes it. */
export function incomingDefinition({ file, existing, resolved, agentMdPath }: Placement): Definition {
  const { base, isComplete = true } = existing?.ancestry ?? {};
  const fields = { ...(!isComplete && base), ...file.fields, agentMdPath };
  if (base && file.target && file.takenFromPath.includes('title')) fields.title = base.title;
  // A copy of the file may come without some of its companions, which then stay.
  const isWhole = file.companions !== undefined && existing?.isOrigin !== false;
  const files = [...(isWhole ? [] : (base?.companionFiles ?? [])), ...(file.companions ?? [])];
  const companions = [...new Map(files.map((each) => [each.path, each])).values()].sort(byPath);
  return definitionIn({ ...file, fields }, resolved, companions);
}

/** `agentMdPath` follows the file's place, and is not merged. */
export function mergeAgent(sides: Sides<Definition>, preferred?: Side): AgentMerge {
  const merge = new ThreeWayMerge(preferred);
  const { agentMdPath } = sides.incoming;
  const definition = mergeDefinitions(
    merge,
    mapSides(sides, (side) => ({ ...side, agentMdPath })),
  );
  return { definition, conflicts: merge.conflicts };
}

/**
 * An export holds the changes made in Muster up to then. If the file already has all that a later version changed,
 * that version is the better base: against the old one, importing the export would bring back what was undone since.
 */
export function isAncestorOf(file: Definition, later: Definition, base: Definition): boolean {
  const { definition, conflicts } = mergeAgent({ base, current: later, incoming: file });
  return conflicts.length === 0 && sameJson(definition, file);
}

export function importAgent(
  state: Agent | undefined,
  placement: Placement,
  definition: Definition,
  { caller, source, allowCapRaise }: Pick<ImportContext, 'caller' | 'source' | 'allowCapRaise'>,
): AgentEvent[] {
  const { file, existing, resolved } = placement;
  const planned = existing?.known.agent;
  if (
    planned &&
    (state?.version !== planned.version || state.deletedAt !== null || !sameJson(state.origin, planned.origin))
  )
    throw changedMeanwhile('agent');
  const events =
    planned && state
      ? editAgent(state, definition, caller, { cause: 'import' })
      : createAgent(state, definition, caller, { cause: 'import' });
  if (planned && !allowCapRaise) assertNoCapRaise(planned.definition, definition);
  if (existing?.isOrigin === false) return events;

  const origin: AgentOrigin = {
    ...source.placeOf(file.path, planned?.origin),
    ...pick(file, ['handle', 'sha256']),
    files: file.companions ?? planned?.origin?.files ?? [],
    version: (planned?.version ?? 0) + events.length,
    resolved: {
      ...resolved,
      ...(!file.skills && { skills: [] }),
      ...(file.reportsTo === undefined && { reportsTo: null }),
    },
  };
  const isRecorded = events.length === 0 && sameJson({ ...planned?.origin, version: origin.version }, origin);
  return isRecorded ? [] : [...events, { type: 'AgentFileImported', data: origin }];
}
