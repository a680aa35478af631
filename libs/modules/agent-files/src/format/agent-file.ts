import {
  completeDefinition,
  type AgentOrigin,
  type Definition,
  type DefinitionDraft,
  type SkillDocument,
  type StoredFile,
} from '@muster/agents';

export interface ReadFile {
  path: string;
  handle: string;
  /** What other files may call it, as handles, the most exact first. */
  aliases: string[];
  /** The line of each key, for error messages. */
  lines: ReadonlyMap<string, number>;
  warnings: string[];
}

/** The agent that a file is a copy of and, if that is known, the version. */
export interface ExportOf {
  agentId: string;
  version?: number;
}

export interface AgentFile extends ReadFile {
  /** As written. Undefined where the file does not say. */
  reportsTo: string | null | undefined;
  /** As written. Undefined where the file does not say. */
  skills: string[] | undefined;
  fields: Partial<DefinitionDraft> & Pick<DefinitionDraft, 'title'>;
  /** What the file does not say, and so follows from its path. */
  takenFromPath: ('name' | 'title')[];
  exportOf?: ExportOf;
}

export interface LibraryFile extends ReadFile {
  document: Required<SkillDocument>;
  shared: boolean | undefined;
}

/** The agent that the file alone describes. */
export function definitionIn(
  { fields }: AgentFile,
  resolved: AgentOrigin['resolved'],
  files: StoredFile[],
): Definition {
  return completeDefinition({ ...fields, ...resolved, companionFiles: files });
}
