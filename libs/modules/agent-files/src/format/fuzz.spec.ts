import fc from 'fast-check';
import { SEEDED } from '../../../../../test/support/given';
import { readFile } from './read-file';

const PIECES = [
  ...['---\n', '...\n', '\n', '\r\n', '\r', ' ', '  ', '\t', '\uFEFF', '\u2028', '\0', '\ud800', 'é', '𝒳'],
  ...['name: ', 'description: ', 'metadata: ', 'skills: ', 'verbatim: ', 'mail: ', 'reportsTo: ', 'runtime_policy: '],
  ...['__proto__: ', 'constructor: ', '<<: ', '? ', '- ', ': ', '[', ']', '{', '}', ',', '"', "'", '\\', '#', '|', '>'],
  ...['&a ', '*a', '!!binary ', '!!set ', '!x ', '%YAML 1.1\n', '1e999', '.nan', '0x1f', '~', 'true', 'scout'],
  ...['# ', '## ', '```', '===', '<example>', '</example>', '<<<<<<< a\n', '=======\n', '>>>>>>> b\n'],
];

const piece = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 2_000));
const text = fc
  .array(piece, { maxLength: 14 })
  .map((pieces) => pieces.map(([each, count]) => each.repeat(count)).join(''));

it.each(['/scout.md', '/scout/SKILL.md'])('reads any %s, or says what is wrong with it, and never throws', (path) => {
  const outcomes = new Set();
  fc.assert(
    fc.property(text, text, fc.boolean(), (yaml, body, isClosed) => {
      const content = `---\ndescription: Scouts.\n${yaml}${isClosed ? '\n---\n' : ''}${body}`;
      const reading = readFile(path.endsWith('SKILL.md') ? 'skill' : 'agent', path, Buffer.from(content));
      outcomes.add('handle' in reading);
      if ('handle' in reading) expect(() => structuredClone(reading)).not.toThrow();
      else
        expect(reading.error).toMatchObject({
          code: expect.stringMatching(/^\w+$/),
          message: expect.any(String),
        });
    }),
    { ...SEEDED, numRuns: 1_000 },
  );
  expect(outcomes).toEqual(new Set([true, false]));
});
