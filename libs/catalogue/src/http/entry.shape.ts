import { Ignores } from '@muster/http';
import { ENTRY_INFO } from '../domain/catalogue';

/** The base of an entry's shape, so that GET, change, PUT works. */
@Ignores(...ENTRY_INFO)
export class EntryFields {}
