import { consistencyRanges, inclusionRanges, provesConsistency, provesInclusion, rootOfLeaves } from './merkle';

// The test values for RFC 6962 that Certificate Transparency publishes, as in github.com/transparency-dev/merkle.
const LEAVES = ['', '00', '10', '2021', '3031', '40414243', '5051525354555657', '606162636465666768696a6b6c6d6e6f'];
const ROOTS = [
  'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d',
  'fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125',
  'aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77',
  'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
  '4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4',
  '76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef',
  'ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c',
  '5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328',
];
const FIRST_OF_EIGHT = [
  '96a296d224f285c67bee93c30f8a309157f0daa35dc5b87e410b78630a09cfc7',
  '5f083f0a1a33ca076a95279832580db3e0ef4584bdff1f54c8a360f50de3031e',
  '6b47aaf29ee3c2af9af889bc1fb9254dabd31177f16232dd6aab035ca39bf6e4',
];
const SIX_TO_EIGHT = [
  '0ebc5d3437fbe2db158b9f126a1d118e308181031d0a949f8dededebc558ef6a',
  'ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0',
  'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
];

const pathOf = (ranges, leaves = LEAVES) => ranges.map((range) => rootOfLeaves(leaves.slice(...range)));

it('gives the published roots and proofs', () => {
  expect(ROOTS.map((_, size) => rootOfLeaves(LEAVES.slice(0, size)))).toEqual(ROOTS);
  expect(pathOf(inclusionRanges(0, 8))).toEqual(FIRST_OF_EIGHT);
  expect(pathOf(consistencyRanges(1, 8))).toEqual(FIRST_OF_EIGHT);
  expect(pathOf(consistencyRanges(6, 8))).toEqual(SIX_TO_EIGHT);
  expect(pathOf(consistencyRanges(4, 8))).toEqual(FIRST_OF_EIGHT.slice(2));
});

it('accepts every true proof in trees of up to 20 leaves, and none that was altered', () => {
  const leaves = Array.from({ length: 20 }, (_, index) => `${index + 10}`);
  const headAt = (size) => ({ size, root: rootOfLeaves(leaves.slice(0, size)) });
  const altered = (path) => [
    [...path, ROOTS[1]],
    ...path.flatMap((_, at) => [path.with(at, ROOTS[1]), path.toSpliced(at, 1)]),
  ];
  for (let size = 1; size <= leaves.length; size++) {
    const head = headAt(size);
    for (let index = 0; index < size; index++) {
      const inclusion = pathOf(inclusionRanges(index, size), leaves);
      expect(leaves.filter((leaf) => provesInclusion(leaf, index, inclusion, head))).toEqual([leaves[index]]);
      expect(leaves.flatMap((_, at) => (provesInclusion(leaves[index], at, inclusion, head) ? at : []))).toEqual([
        index,
      ]);
      expect(altered(inclusion).filter((path) => provesInclusion(leaves[index], index, path, head))).toEqual([]);

      const [old, consistency] = [headAt(index + 1), pathOf(consistencyRanges(index + 1, size), leaves)];
      expect(provesConsistency(old, consistency, head)).toBe(true);
      expect(provesConsistency({ ...old, root: ROOTS[1] }, consistency, head)).toBe(false);
      expect(altered(consistency).filter((path) => provesConsistency(old, path, head))).toEqual([]);
    }
  }
});
