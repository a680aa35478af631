import { rebase } from './rebase';

const base = { name: 'small', levels: ['low'], prices: { input: 1, output: 2 } };
const of = (mine, theirs) => rebase(base, { ...base, ...mine }, { ...base, ...theirs });

it('keeps both sides where they changed different fields and keys', () =>
  expect(of({ name: 'mine', prices: { input: 1 } }, { levels: [], prices: { input: 5, output: 2 } })).toEqual({
    values: { name: 'mine', levels: [], prices: { input: 5 } },
    conflicts: [],
  }));

it('keeps mine, and shows both, where both changed one thing', () =>
  expect(of({ levels: ['mine'] }, { levels: ['theirs'] })).toEqual({
    values: { ...base, levels: ['mine'] },
    conflicts: [{ path: 'levels', mine: ['mine'], theirs: ['theirs'] }],
  }));
