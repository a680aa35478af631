Object.assign(globalThis, { navigator: { language: 'en' } });
const { matches, money, roughMoney, sum } = jest.requireActual('./format');

it.each([
  [0, '$0.00'],
  [1.49, '$0.0149'],
  [99.6, '$0.996'],
  [0.000001, '$0.00000001'],
  [123_456_700, '$1,234,567.00'],
  [999_999_999.999999, '$9,999,999.99999999'],
])('shows %s cents as %s', (cents, shown) => expect(money(cents)).toBe(shown));

it('adds costs without an error', () => expect(money(sum(Array(100_000).fill(0.1)))).toBe('$100.00'));

it('says that an estimate is one', () =>
  expect([1234.567, 0.01234].map(roughMoney)).toEqual(['about $12.35', 'about $0.00012']));

it('finds words in any order, and only all of them', () =>
  expect(['engineering  vp', 'vp sales'].map((search) => matches(search, 'ann', 'VP of Engineering'))).toEqual([
    true,
    false,
  ]));
