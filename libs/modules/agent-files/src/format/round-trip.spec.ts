import { completeDefinition } from '@muster/agents';
import fc from 'fast-check';
import { parseAgentFile, readAgentFile } from './read-agent';
import { writeAgentFile } from './write-agent';

const SYNTAX = ['## A', '# ', '#', '```', '---', '...', ': ', 'null', '1.10', '"', "'", '*a', '%', '- ', '\\'];
const CHARACTERS = ['\n', '\r\n', ' ', '\t', 'é', '\u2028', '\x85', '\uFEFF', '\x1b', '\xa0'];

const text = fc.array(fc.constantFrom(...SYNTAX, ...CHARACTERS), { maxLength: 6 }).map((parts) => parts.join(''));
const line = text.filter((value) => /^(?=.*\S)[^\p{Cc}\u2028]+$/u.test(value));

const definition = fc
  .record({
    name: fc.constantFrom('a', 'Ab', '_a.', '검토', '1e3', 'null'),
    title: line,
    description: fc.option(text),
    persona: fc.option(text),
    systemPrompt: fc.option(text),
    onboarding: text,
    sections: fc.uniqueArray(fc.record({ name: line, content: text }), {
      selector: ({ name }) => name,
      maxLength: 3,
    }),
    identity: fc.record({ age: text }),
    metadata: fc.dictionary(
      fc.oneof(text, fc.constantFrom('name', 'metadata', '<<')),
      fc.oneof(text, fc.constantFrom(1e-7, 0.5, null, true, [{}])),
    ),
  })
  .map(completeDefinition);

it('reads back any definition that it has written', () =>
  fc.assert(
    fc.property(definition, (written) => {
      const { handle, fields, warnings } = readAgentFile(
        '/a.md',
        parseAgentFile(writeAgentFile({ id: 'a', version: 1, definition: written, manager: null })),
      );
      expect(completeDefinition({ ...fields, name: handle })).toEqual(written);
      expect(warnings).toEqual([]);
    }),
    { seed: 7, numRuns: 200 },
  ));
