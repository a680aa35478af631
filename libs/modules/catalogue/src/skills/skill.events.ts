import type { FileOrigin, SkillDocument, StoredFile } from '@muster/agents';
import { asStored, defineEvent, jsonSnapshot } from '@muster/domain';
import type { JsonObject } from '@muster/json';
import { defineCatalogue, type CatalogueState, type EntryInfo } from '../entries/catalogue';
import {
  addEntryFields,
  auditDeleted,
  auditSaved,
  type EntryDeleted,
  type EntryNaming,
  type EntrySaved,
} from '../entries/entry.events';
import { SINCE_PINS } from '../pins/pins';

export interface SkillTerms extends SkillDocument {
  /** Gives the skill to every agent of the workspace. */
  shared: boolean;
  frontmatter: JsonObject;
  /** The other files of its folder. Only an import changes them. */
  files: StoredFile[];
  /** Null if it was never imported. */
  origin: FileOrigin | null;
}

const UPCASTS = [...SINCE_PINS, addEntryFields({ frontmatter: {}, files: [], origin: null })];

/** Its id is its slug. */
export interface Skill extends SkillTerms, EntryInfo {}

/** Affects every agent if `shared` is true in `fields` or `replaced`, and else those whose `skills` hold `id`. */
export type SkillSaved = EntrySaved<SkillTerms>;
export type SkillDeleted = EntryDeleted<SkillTerms>;

const naming: EntryNaming<SkillTerms> = { noun: 'skill', nameOf: (_, slug) => slug };

export const skillStream = defineCatalogue({
  ...naming,
  category: 'skills',
  type: 'Skill',
  isScanned: true,
  events: {
    SkillSaved: defineEvent<SkillSaved>({
      audit: auditSaved(naming),
      feed: {
        description:
          'A library skill was added or changed. It affects every agent if it is or was shared, else those that list it. Labels keep the version that they pin.',
        payload: asStored,
      },
      upcasts: UPCASTS,
    }),
    SkillDeleted: defineEvent<SkillDeleted>({
      audit: auditDeleted(naming),
      feed: { description: 'A library skill was deleted.', payload: asStored },
      upcasts: UPCASTS,
    }),
  },
  snapshot: jsonSnapshot<CatalogueState<SkillTerms>>(2),
});
