import { skillSlug } from '@muster/agents';
import { asSlug, handleOf } from '../format/handles';
import { ambiguity, type NearestFile } from './nearest-file';
import type { Placement } from './placement';
import type { SkillResolver } from './skill-importer.service';

/** Looks up an agent that the importer can see, by its name or id. */
export type FindInWorkspace = (nameOrId: string) => string | undefined;

/**
 * A reference means the nearest file that fits. If none does, it means what it meant at the last import, and only then
 * what has that name in the workspace. In a copy from elsewhere, the files around it say nothing about what it meant.
 */
export function resolveManager(placement: Placement, files: NearestFile, inWorkspace: FindInWorkspace): void {
  const { file, existing, resolved, warnings } = placement;
  const written = file.reportsTo;
  const unsaid = existing && !existing.ancestry.isComplete ? existing.ancestry.base.reportsTo : null;
  if (typeof written !== 'string') {
    resolved.reportsTo = written === undefined ? unsaid : null;
    return;
  }
  const isAsBefore = existing?.ancestry.last?.reportsTo === written;
  const before = (isAsBefore ? existing.known.agent.origin?.resolved.reportsTo : null) ?? undefined;
  const nearest = before !== undefined && !existing?.isOrigin ? undefined : files.find(written, file.path);
  const own = handleOf(written) === file.aliases[0] ? placement.agentId : undefined;
  const id = nearest ? nearest.target.id : (before ?? inWorkspace(written) ?? own);
  resolved.reportsTo = id ?? unsaid;
  if (id === undefined) warnings.push(unknownManager(written));
  else if (nearest) warnings.push(...ambiguity('reportsTo', written, nearest));
}

export function resolveSkills(
  { file, existing, resolved, warnings }: Placement,
  { nearest, library }: SkillResolver,
): void {
  const unsaid = existing && !existing.ancestry.isComplete ? existing.ancestry.base.skills : [];
  const own = new Set(file.fields.ownSkills?.map(({ slug }) => skillSlug(slug)));
  const slugOf = (written: string): string => {
    if (own.has(skillSlug(written))) return skillSlug(written);
    const before =
      existing?.known.agent.origin?.resolved.skills[existing.ancestry.last?.skills?.indexOf(written) ?? -1];
    const found = before !== undefined && !existing?.isOrigin ? undefined : nearest.find(written, file.path);
    if (found) warnings.push(...ambiguity('skills', written, found));
    const slugs = [written, written.replace(/^.*:/, '')].map(asSlug);
    return found?.target.id ?? before ?? slugs.find((slug) => library.has(slug)) ?? asSlug(written);
  };
  resolved.skills = file.skills?.map(slugOf) ?? unsaid;
  const spellings = new Set(file.skills?.map((written) => written.toLowerCase()));
  if (spellings.size > new Set(resolved.skills).size)
    warnings.push('Several of its skills have the same slug, and so count as one.');
}

export function unknownManager(written: string): string {
  return `reportsTo names ${written}, which is no agent here, so the reporting line was not set.`;
}
