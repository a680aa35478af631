import type { AgentOrigin, Org } from '@muster/agents';
import { foldCase } from '@muster/domain';
import type { AgentFile } from '../format/agent-file';
import type { Incoming } from './incoming';
import type { Ancestry, KnownAgent } from './known-agents.service';
import type { Match } from './matching';
import { HandleNumbering, isNumberedFrom } from './numbering';

/** Which agent a file becomes, and what its references stand for. */
export interface Placement {
  file: Incoming<AgentFile>;
  agentId: string;
  /** Undefined for a new agent. */
  existing?: Match<KnownAgent> & { ancestry: Ancestry };
  agentMdPath: string;
  resolved: AgentOrigin['resolved'];
  warnings: string[];
}

export function placeFile(
  file: Incoming<AgentFile>,
  existing: Placement['existing'],
  newId: () => string,
  pathsInUse: Set<string>,
): Placement {
  const stated = file.fields.agentMdPath;
  // A copied export names the original's path, which the copy must not take.
  const ownPath = stated === undefined || pathsInUse.has(stated) ? file.path : stated;
  pathsInUse.add(ownPath);
  return {
    file,
    agentId: existing?.known.id ?? newId(),
    existing,
    agentMdPath: existing?.movedFrom === undefined ? (existing?.known.path ?? ownPath) : file.path,
    resolved: { name: existing?.ancestry.base.name ?? '', reportsTo: null, skills: [] },
    warnings: [],
  };
}

/** Free handles are given out first, so that a numbered name never takes one that another file asks for. */
export function giveNames(placements: Placement[], org: Org, known: ReadonlyMap<string, KnownAgent>): void {
  const given = new Map<string, string>();
  const holderOf = (name: string): string | undefined => given.get(foldCase(name)) ?? org.names.get(foldCase(name));
  const give = (placement: Placement, name: string): void => {
    given.set(foldCase(name), placement.agentId);
    placement.resolved.name = name;
  };
  const needingAnotherName = placements.filter(asksForItsHandle).filter((placement) => {
    const isFree = (holderOf(placement.file.handle) ?? placement.agentId) === placement.agentId;
    if (isFree) give(placement, placement.file.handle);
    return !isFree;
  });
  const numbering = new HandleNumbering((name) => holderOf(name) !== undefined);
  const placed = new Set(placements.map(({ agentId }) => agentId));
  for (const placement of needingAnotherName) {
    const { file, existing, resolved, warnings } = placement;
    if (!existing) give(placement, numbering.next(file.handle));
    // It was told when it got its number.
    else if (isNumberedFrom(resolved.name, file.handle)) continue;
    const holder = known.get(holderOf(file.handle) ?? '');
    const whose = holder && !existing && !placed.has(holder.id) ? ` ${provenanceOf(holder)}` : '';
    warnings.push(`The handle ${file.handle} is taken, so this agent is ${resolved.name}.${whose}`);
  }
}

/** A file that says what it said before must not undo a rename, and nor does the name of a copy cause one. */
function asksForItsHandle({ file, existing }: Placement): boolean {
  if (!existing) return true;
  if (file.target && file.takenFromPath.includes('name')) return false;
  const { known, ancestry, isOrigin } = existing;
  const isAsBefore = file.handle === known.origin?.handle || isNumberedFrom(ancestry.base.name, file.handle);
  return !isAsBefore || (isOrigin && known.name === ancestry.base.name);
}

function provenanceOf({ name, origin }: KnownAgent): string {
  const from = origin && `${origin.path}${origin.source === null ? '' : ` of ${origin.source}`}`;
  return `${name} ${from === null ? 'is not from this file' : `came from ${from}`}.`;
}
