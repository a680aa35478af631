import { REDACTED, Refused } from '@muster/domain';
import type { MaskedField } from '@muster/event-store';
import { isObject, textsIn } from '@muster/json';
import { isFreeText } from './free-text';
import type { RedactedWorkspaceEvent, RedactionEvent, TextRedacted } from './redaction.events';

/** With more occurrences in one field, all from the first to the last is masked, so that a mask stays small. */
const MAX_RANGES = 100;

interface Searched {
  type: string;
  data: unknown;
  metadata: unknown;
}

export interface Occurrences {
  fields: MaskedField[];
  /** The places that hold the text, and cannot be masked. */
  identifiers: string[];
}

/** Finds one text, however its accents are composed. */
export class TextSearch {
  private readonly forms: string[];
  private readonly pattern: RegExp;

  constructor(text: string) {
    if (REDACTED.includes(text)) throw Refused.field('text', `must not be a part of ${REDACTED}`);
    this.forms = [
      ...new Set([
        text,
        text.normalize('NFC'),
        text.normalize('NFD'),
        text.replace(/\r?\n/g, '\n'),
        text.replace(/\r?\n/g, '\r\n'),
      ]),
    ];
    this.pattern = new RegExp(this.forms.map((form) => form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|'), 'g');
  }

  mask(text: string): string {
    return text.replace(this.pattern, REDACTED);
  }

  in({ type, data, metadata }: Searched): Occurrences {
    const found: Occurrences = { fields: [], identifiers: [] };
    for (const { path, text, isKey } of textsIn({ data, metadata })) {
      if (!this.forms.some((form) => text.includes(form))) continue;
      if (isKey || !isFreeText(type, path))
        found.identifiers.push(this.mask([...path, ...(isKey ? ['(a key)'] : [])].join('.')));
      else found.fields.push({ path, ranges: this.rangesIn(text) });
    }
    // A part of a binary file cannot be masked in places, so all of it goes.
    if (isObject(data) && data.encoding === 'base64' && typeof data.content === 'string') {
      const bytes = Buffer.from(data.content, 'base64');
      const whole: MaskedField = { path: ['data', 'content'], ranges: [[0, data.content.length]] };
      found.fields = found.fields.filter(({ path }) => path[0] !== 'data');
      if (this.forms.some((form) => bytes.includes(form))) found.fields.push(whole);
    }
    return found;
  }

  private rangesIn(text: string): MaskedField['ranges'] {
    const ranges = [...text.matchAll(this.pattern)].map(({ index, 0: match }): [number, number] => [
      index,
      index + match.length,
    ]);
    return ranges.length > MAX_RANGES ? [[ranges[0]?.[0] ?? 0, ranges.at(-1)?.[1] ?? 0]] : ranges;
  }
}

export function listRedactedWorkspace(listed: string[], workspaceId: string): RedactedWorkspaceEvent[] {
  return listed.includes(workspaceId) ? [] : [{ type: 'RedactedWorkspaceListed', data: { workspaceId } }];
}

/** Masks are worked out from the events as they then read, so another redaction must not have come between. */
export function recordRedaction(revision: number, searchedAt: number, part: TextRedacted): RedactionEvent[] {
  if (revision !== searchedAt)
    throw Refused.conflict('redacted_meanwhile', 'Another redaction was made while this one ran. Send it again.');
  return [{ type: 'TextRedacted', data: part }];
}
