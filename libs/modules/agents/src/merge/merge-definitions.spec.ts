import fc from 'fast-check';
import { SEEDED } from '../../../../../test/support/given';
import { completeDefinition } from '../definition/definition';
import { mergeDefinitions } from './merge-definitions';
import { mapSides, ThreeWayMerge } from './three-way';

function merged(base, current, incoming) {
  const merge = new ThreeWayMerge();
  const sides = mapSides({ base, current, incoming }, (side) => completeDefinition({ name: 'a', title: 'A', ...side }));
  return { ...mergeDefinitions(merge, sides), conflicts: merge.conflicts.map(({ field }) => field) };
}

/** `A1 B2` is the section A with the text 1, and then B with 2. */
const sections = (text) => ({ sections: (text.match(/\S+/g) ?? []).map(([name, content]) => ({ name, content })) });

it.each([
  ['a rename, and an edit of another', 'X1 B2 C3', 'A1 B9 C3', 'X1 B9 C3'],
  ['a rename, and an edit of the same', 'X1 B2 C3', 'A9 B2 C3', 'X9 B2 C3'],
  ['a move, and an edit', 'C3 A1 B2', 'A1 B9 C3', 'C3 A1 B9'],
  ['a new first one, and an edit', 'N0 A1 B2 C3', 'A1 B9 C3', 'N0 A1 B9 C3'],
  ['a removal, and a new one after the removed', 'A1 C3', 'A1 B2 N0 C3', 'A1 N0 C3'],
  ['a move, and a new one', 'C3 A1 B2', 'A1 N0 B2 C3', 'C3 A1 N0 B2'],
])('keeps both of %s, whichever side made which', (_, one, other, expected) => {
  for (const sides of [
    [one, other],
    [other, one],
  ])
    expect(merged(...['A1 B2 C3', ...sides].map(sections))).toMatchObject({ ...sections(expected), conflicts: [] });
});

it.each([
  ['B2 A1 C3', 'A1 C3 B2', 'sections (order)'],
  ['A1 C3', 'A1 B9 C3', 'sections.B'],
  ['X1 B2 C3', 'Y1 B2 C3', 'sections.A.name'],
  ['X1 B2 C3', 'A1 B2 C3 X4', 'sections'],
  ['A1 B2 C3 N4', 'A1 B2 C3 N5', 'sections.N'],
])('finds a conflict between %s and %s', (one, other, field) =>
  expect(merged(...['A1 B2 C3', one, other].map(sections)).conflicts).toEqual([field]),
);

describe('own skills', () => {
  const own = (bodies) => ({
    skills: Object.keys(bodies),
    ownSkills: Object.entries(bodies).map(([slug, body]) => ({ slug, name: slug, description: 'D', body })),
  });

  it('are merged one by one', () =>
    expect(merged(own({ a: '1', b: '1' }), own({ a: '2', b: '1' }), own({ a: '1', b: '3' }))).toMatchObject({
      ...own({ a: '2', b: '3' }),
      conflicts: [],
    }));

  it('conflict if one side removes what the other edits', () =>
    expect(merged(own({ a: '1' }), own({ a: '2' }), own({}))).toMatchObject({
      ...own({ a: '2' }),
      conflicts: ['ownSkills.a'],
    }));
});

it('loses no text that a side wrote, unless it reports a conflict', () => {
  const section = fc.record({ name: fc.constantFrom(...'ABCD'), content: fc.constantFrom(...'123456') });
  const list = fc.uniqueArray(section, { selector: ({ name }) => name, maxLength: 4 });
  fc.assert(
    fc.property(list, list, list, (base, current, incoming) => {
      const result = merged({ sections: base }, { sections: current }, { sections: incoming });
      const texts = (side) => side.map(({ content }) => content);
      const written = texts([...current, ...incoming]).filter((text) => !texts(base).includes(text));
      if (result.conflicts.length === 0) expect(texts(result.sections)).toEqual(expect.arrayContaining(written));
      expect(new Set(result.sections.map(({ name }) => name)).size).toBe(result.sections.length);
    }),
    { ...SEEDED, numRuns: 2_000 },
  );
});
