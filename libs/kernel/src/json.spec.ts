import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { SEEDED } from '../../../test/support/given';
import { canonicalJson } from './json';

describe('canonical JSON, on which every stored hash rests', () => {
  it("is that of RFC 8785's reference implementation", () => {
    const anyJson = fc.jsonValue({ stringUnit: 'binary' });
    const numberedKeys = fc.dictionary(fc.nat(300).map(String), fc.integer(), { maxKeys: 250, size: 'max' });
    fc.assert(
      fc.property(fc.oneof(anyJson, numberedKeys), (value) => {
        expect(canonicalJson(value)).toBe(canonicalize(value));
      }),
      SEEDED,
    );
  });

  it.each([
    [{ '\ufb33': 1, '\u{1f600}': 2, 10: 3, 9: 4 }, '{"10":3,"9":4,"\u{1f600}":2,"\ufb33":1}'],
    [[-0, 1e21, 1e-7, 0.1 + 0.2], '[0,1e+21,1e-7,0.30000000000000004]'],
    [{ gone: undefined, list: [undefined] }, '{"list":[null]}'],
    [{ toJSON: 'a key', constructor: 1, length: 2 }, '{"constructor":1,"length":2,"toJSON":"a key"}'],
    ['\u001f\u007f\u2028"\ud800', '"\\u001f\u007f\u2028\\"\\ud800"'],
  ])('writes %j as %s', (value, text) => {
    expect(canonicalJson(value)).toBe(text);
  });

  it.each([NaN, Infinity])('refuses %d', (cost) => {
    expect(() => canonicalJson({ cost })).toThrow('number');
  });
});
