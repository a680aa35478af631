import { defineEvent, type EventOf } from '@muster/domain';
import type { StoredFile } from '../definition/definition';

/** The file that an agent or a skill was last imported from. */
export interface FileOrigin {
  /** The repository or folder. Null if the import named none. */
  source: string | null;
  /** Within the source, with a leading `/`. */
  path: string;
  /** The name that the file asks for. The agent or skill has another if that was taken. */
  handle: string;
  /** Of the file's bytes. */
  sha256: string;
  /** The other files of its folder. */
  files: StoredFile[];
}

/** With the file, this is all that the import brought, which is the base of the next import's merge. */
export interface AgentOrigin extends FileOrigin {
  /** The agent's version after the import. */
  version: number;
  /** What the file's name, manager and skills stood for in the workspace. The skills are in the file's order. */
  resolved: { name: string; reportsTo: string | null; skills: string[] };
}

export const originEvents = {
  AgentFileImported: defineEvent<AgentOrigin>({
    audit: {
      summary: ({ source, path }) => `Imported ${path}${source === null ? '' : ` of ${source}`}`,
      effect: null,
    },
    feed: null,
  }),
};

export type OriginEvent = EventOf<typeof originEvents>;
