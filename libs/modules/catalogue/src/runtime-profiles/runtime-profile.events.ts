import { defineEvent, jsonSnapshot } from '@muster/domain';
import { defineCatalogue, type CatalogueState, type EntryInfo } from '../entries/catalogue';
import {
  auditDeleted,
  auditSaved,
  type EntryDeleted,
  type EntryNaming,
  type EntrySaved,
} from '../entries/entry.events';
import { SINCE_PINS } from '../pins/pins';

export const PROTOCOL_FAMILIES = ['claude', 'acp', 'pi', 'codex', 'cli'] as const;

/** How a runtime starts an agent. Muster hands it on, and never runs it. */
export interface RuntimeProfileTerms {
  name: string;
  protocolFamily: (typeof PROTOCOL_FAMILIES)[number];
  command: string;
  fixedArgs: string[];
  description: string | null;
}

export interface RuntimeProfile extends RuntimeProfileTerms, EntryInfo {}

const naming: EntryNaming<RuntimeProfileTerms> = { noun: 'runtime profile', nameOf: ({ name }) => name };

export const runtimeProfileStream = defineCatalogue({
  ...naming,
  category: 'runtimeprofiles',
  type: 'RuntimeProfile',
  events: {
    RuntimeProfileSaved: defineEvent<EntrySaved<RuntimeProfileTerms>>({
      audit: auditSaved(naming),
      feed: null,
      upcasts: SINCE_PINS,
    }),
    RuntimeProfileDeleted: defineEvent<EntryDeleted<RuntimeProfileTerms>>({
      audit: auditDeleted(naming),
      feed: null,
      upcasts: SINCE_PINS,
    }),
  },
  snapshot: jsonSnapshot<CatalogueState<RuntimeProfileTerms>>(1),
  usedThrough: 'runtimeProfileId',
  isScanned: true,
});
