import { mapSides, mergeSkillDocuments, ThreeWayMerge, type Conflict } from '@muster/agents';
import type { SkillTerms } from '@muster/catalogue';
import type { LibraryFile, ReadFile } from '../format/agent-file';
import type { ImportContext, Incoming } from './incoming';
import { HandleNumbering } from './numbering';

export interface SkillMerge {
  terms: SkillTerms;
  conflicts: Conflict[];
  /** The skill as its file describes it. */
  incoming: SkillTerms;
}

/** `last` is the file of the last import. Without one, whatever differs from an existing skill is a conflict. */
export function mergeSkill(
  current: SkillTerms | undefined,
  file: Incoming<LibraryFile>,
  last: LibraryFile | undefined,
  { source, preferred }: Pick<ImportContext, 'source' | 'preferred'>,
  isOrigin = true,
): SkillMerge {
  const earlier = current?.origin;
  const files = file.companions ?? earlier?.files ?? [];
  const origin = { ...source.placeOf(file.path, earlier), handle: file.handle, sha256: file.sha256, files };
  const incoming = { ...file.document, shared: file.shared ?? false, files, origin };
  if (!current) return { terms: incoming, conflicts: [], incoming };

  const base = {
    ...(last?.document ?? { name: current.name, description: '', body: '', frontmatter: {} }),
    shared: last?.shared ?? false,
    files: earlier?.files ?? [],
  };
  const [merge, sides] = [new ThreeWayMerge(preferred), { base, current, incoming }];
  const { frontmatter = {}, ...texts } = mergeSkillDocuments(merge, sides);
  const terms = {
    ...texts,
    frontmatter,
    shared: merge.value(
      'shared',
      mapSides(sides, ({ shared }) => shared),
    ),
    files: merge.keyed(
      'files',
      mapSides(sides, (side) => side.files),
      ({ path }) => path,
    ),
    origin: isOrigin ? origin : current.origin,
  };
  return { terms, conflicts: merge.conflicts, incoming };
}

/** Free slugs are given out first, so that a numbered one never takes what another file asks for. */
export function slugsFor<File extends ReadFile>(files: File[], taken: Iterable<string>): Map<File, string> {
  const [slugs, used] = [new Map<File, string>(), new Set(taken)];
  const numbering = new HandleNumbering((slug) => used.has(slug));
  const give = (file: File, slug: string): void => {
    slugs.set(file, slug);
    used.add(slug);
  };
  for (const file of files) if (!used.has(file.handle)) give(file, file.handle);
  for (const file of files) if (!slugs.has(file)) give(file, numbering.next(file.handle));
  return slugs;
}
