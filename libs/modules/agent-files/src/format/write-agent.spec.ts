import { completeDefinition } from '@muster/agents';
import fc from 'fast-check';
import { SEEDED } from '../../../../../test/support/given';
import { definitionIn } from './agent-file';
import { asSlug } from './handles';
import { parseAgentFile, readAgentFile } from './read-agent';
import { writeAgentFile } from './write-agent';

const FILE = `---
# Kept by the platform team
name: ann
description: Use when: asked

tools: [Read, "Grep"]   # no writes
temperature: 0.0
model: 'sonnet'
skills: Code Review, git
hooks:
    Stop:
        command: lint
        timeout: 1.50
metadata:
  team: red
---
# Ann

Careful.


Tone
----
Warm.

## Rules ##

None.`;

function read(content) {
  const file = readAgentFile('/ann.md', parseAgentFile(content));
  const resolved = { name: file.handle, reportsTo: null, skills: (file.skills ?? []).map(asSlug) };
  return { definition: definitionIn(file, resolved, []), origin: { path: file.path, resolved } };
}

function edited(content, changes) {
  const { definition, origin } = read(content);
  const wanted = completeDefinition({ ...definition, ...changes });
  return writeAgentFile({ id: 'id', version: 2, definition: wanted, manager: 'boss', original: { origin, content } });
}

const { metadata, sections } = read(FILE).definition;
const [tone, rules] = sections;
const withKeys = (keys) => ({ metadata: JSON.parse(JSON.stringify({ ...metadata, ...keys })) });
const END = '  team: red\n';

describe.each([
  ['LF', (text) => text],
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('a file with %s', (_, saved) => {
  it.each([
    ['nothing', {}, '', ''],
    ['the name', { name: 'anna' }, 'name: ann', 'name: anna'],
    ['the description', { description: 'true' }, 'Use when: asked', '"true"'],
    ['a field that it lacked', { monthlyBudgetCents: 5 }, END, `${END}monthlyBudgetCents: 5\n`],
    ['the manager', { reportsTo: 'id-of-boss' }, END, `${END}reportsTo: boss\n`],
    ['the skills', { skills: ['code-review', 'sql'] }, 'Review, git', 'Review, sql'],
    ['a list in brackets', withKeys({ tools: ['Read'] }), '[Read, "Grep"]', '[Read]'],
    ['a quoted value', withKeys({ model: 'opus' }), 'sonnet', 'opus'],
    ['a nested value', withKeys({ hooks: { Stop: { command: 'test', timeout: '1.50' } } }), 'lint', 'test'],
    ['a key under metadata', withKeys({ team: 'teal' }), 'red', 'teal'],
    ['a new key', withKeys({ color: 'blue' }), END, `${END}color: blue\n`],
    ['a removed key', withKeys({ temperature: undefined }), 'temperature: 0.0\n', ''],
    ['the persona', { persona: '# Ann\n\nBold.\nBrief.' }, 'Careful.', 'Bold.\nBrief.'],
    ['a section', { sections: [{ ...tone, content: 'Cool.' }, rules] }, 'Warm.', 'Cool.'],
    ['a removed section', { sections: [rules] }, 'Tone\n----\nWarm.\n\n', ''],
    [
      'a new section',
      { sections: [tone, rules, { name: 'New', content: 'Text' }] },
      'None.',
      'None.\n\n## New\n\nText',
    ],
  ])('differs only in %s after that changed', (_, changes, before, after) =>
    expect(edited(saved(FILE), changes)).toBe(saved(FILE.replace(before, after))),
  );
});

it.each([
  ['# Title\n\nText\n', { sections: [{ name: 'Title', content: 'New' }] }, '# Title\n\nNew\n'],
  ['Text\n', { description: 'New' }, '---\ndescription: New\n---\n\nText\n'],
  ['---\nname: ann\n---\n\n## A\n1\n', { persona: 'New' }, '---\nname: ann\n---\n\nNew\n\n## A\n1\n'],
  ['---\ndescription: a: b\nmore\n\nx: 1\n---\n', { description: 'New' }, '---\ndescription: New\n\nx: 1\n---\n'],
  ['---\nrole: Staff\n---\n', { role: 'qa' }, '---\nrole: qa\nmetadata:\n  role: Staff\n---\n'],
])('edits %j', (content, changes, expected) => expect(edited(content, changes)).toBe(expected));

it('puts the keys of an agent that has no file where other tools look for them', () => {
  const definition = completeDefinition({ name: 'a', title: 'A', metadata: { tools: 'Read', name: 'Other' } });
  expect(writeAgentFile({ id: 'id', version: 3, definition, manager: null })).toContain(
    '\ntools: Read\nmetadata:\n  name: Other\nexportOf: id@3\n---',
  );
});

it('reads back whatever an edit put into a file', () => {
  const pieces = [
    '## A',
    '# ',
    '```',
    '---',
    ': ',
    ' #',
    'null',
    '1.10',
    '"',
    "'",
    '*a',
    '- ',
    '\n',
    '\r\n',
    ' ',
    '\xa0',
    'é',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(''));
  const changes = fc.record(
    {
      description: fc.option(text),
      persona: fc.option(text),
      onboarding: text,
      sections: fc.uniqueArray(fc.record({ name: fc.constantFrom('Tone', 'Rules', 'New'), content: text }), {
        selector: ({ name }) => name,
      }),
      metadata: fc.dictionary(
        fc.constantFrom('tools', 'model', 'hooks', 'team', 'name', 'metadata', 'new'),
        fc.oneof(text, fc.array(text)),
      ),
    },
    { requiredKeys: [] },
  );
  const files = fc.constantFrom(FILE, 'Text', '---\na: &x 1\nmodel: *x\n---', '---\n{name: ann, model: m}\n---\nText');
  fc.assert(
    fc.property(files, changes, (content, change) => {
      expect(read(edited(content, change)).definition).toEqual({ ...read(content).definition, ...change });
    }),
    { ...SEEDED, numRuns: 500 },
  );
});
