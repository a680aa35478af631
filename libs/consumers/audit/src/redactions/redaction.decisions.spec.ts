import { withFieldsMasked } from '@muster/event-store';
import { recordRedaction, TextSearch } from './redaction.decisions';

const search = new TextSearch('Zoë (QA)');
const event = (data, type = 'ProfileEdited') => ({ type, data, metadata: { actor: { id: 'z', name: 'Zoë (QA)' } } });

it('masks every occurrence in free text and display names, however it is composed', () => {
  const stored = event({
    changes: { persona: 'Ask Zoë (QA), or Zoe\u0308 (QA).', metadata: { a: [{ b: 'Zoë (QA)' }] } },
  });
  const { fields, identifiers } = search.in(stored);
  expect([withFieldsMasked(stored, fields), identifiers]).toEqual([
    {
      type: 'ProfileEdited',
      data: { changes: { persona: 'Ask [redacted], or [redacted].', metadata: { a: [{ b: '[redacted]' }] } } },
      metadata: { actor: { id: 'z', name: '[redacted]' } },
    },
    [],
  ]);
});

it.each([
  [event({ changes: { name: 'Zoë (QA)' } }), 'data.changes.name'],
  [event({ changes: { metadata: { 'Zoë (QA)': 1 } } }), 'data.changes.metadata.(a key)'],
  [event({ reason: 'Zoë (QA)' }, 'TextRedacted'), 'data.reason'],
])('names the place of an identifier, and not the text', (stored, place) =>
  expect(search.in(stored).identifiers).toEqual([place]),
);

it('masks all of a binary part that holds the text', () => {
  const stored = event({ encoding: 'base64', content: Buffer.from('\0Zoë (QA)').toString('base64') });
  expect(withFieldsMasked(stored, search.in(stored).fields).data.content).toBe('[redacted]');
});

it('refuses a text that masking would bring back, and a redaction that was overtaken', () => {
  expect(() => new TextSearch('dact')).toThrow('must not be a part of [redacted]');
  expect(() => recordRedaction(1, 0, {})).toThrow('Another redaction');
});
