import { hash } from 'node:crypto';

// The Merkle tree of RFC 9162, section 2.1. Hashes are in hex. Sizes use arithmetic, as bit operations end at 2^31.

/** The leaves from the first index up to, and without, the second. */
export type Range = [from: number, to: number];

/** The right edge of a tree: its complete subtrees, smallest first. Adding a leaf leaves the old edge as it was. */
export interface Edge {
  hash: string;
  leaves: number;
  rest: Edge | undefined;
}

export function leafHash(hex: string): string {
  return hash('sha256', Buffer.from(`00${hex}`, 'hex'));
}

export function nodeHash(left: string, right: string): string {
  return hash('sha256', Buffer.from(`01${left}${right}`, 'hex'));
}

export function withSubtree(edge: Edge | undefined, subtreeHash: string, leaves = 1): Edge {
  return edge?.leaves === leaves
    ? withSubtree(edge.rest, nodeHash(edge.hash, subtreeHash), 2 * leaves)
    : { hash: subtreeHash, leaves, rest: edge };
}

export function rootOf(edge: Edge | undefined): string {
  if (!edge) return hash('sha256', '');
  let root = edge.hash;
  for (let left = edge.rest; left; left = left.rest) root = nodeHash(left.hash, root);
  return root;
}

export function rootOfLeaves(hexes: string[]): string {
  return rootOf(hexes.reduce<Edge | undefined>((edge, hex) => withSubtree(edge, leafHash(hex)), undefined));
}

/** The complete subtrees that make up a range of a proof, from the left. */
export function subtreesOf([from, to]: Range): Range[] {
  if (from === to) return [];
  const end = from + splitOf(to - from + 1);
  return [[from, end], ...subtreesOf([end, to])];
}

/** The ranges whose roots prove that a leaf is in the tree, from the leaf upwards. */
export function inclusionRanges(index: number, size: number, from = 0): Range[] {
  if (size - from <= 1) return [];
  const middle = from + splitOf(size - from);
  return index < middle
    ? [...inclusionRanges(index, middle, from), [middle, size]]
    : [...inclusionRanges(index, size, middle), [from, middle]];
}

/** The ranges whose roots prove that a tree starts with the tree of `oldSize` leaves. */
export function consistencyRanges(oldSize: number, size: number, from = 0): Range[] {
  // Where the old tree is a whole subtree, the verifier has its root already.
  if (oldSize === size) return from === 0 ? [] : [[from, size]];
  const middle = from + splitOf(size - from);
  return oldSize <= middle
    ? [...consistencyRanges(oldSize, middle, from), [middle, size]]
    : [...consistencyRanges(oldSize, size, middle), [from, middle]];
}

export interface TreeHead {
  size: number;
  root: string;
}

export function provesInclusion(leaf: string, index: number, path: string[], { size, root }: TreeHead): boolean {
  if (index < 0 || index >= size) return false;
  const ranges = inclusionRanges(index, size);
  const reached = path.reduce(
    (below, sibling, step) => ((ranges[step]?.[0] ?? 0) > index ? nodeHash(below, sibling) : nodeHash(sibling, below)),
    leafHash(leaf),
  );
  return path.length === ranges.length && reached === root;
}

export function provesConsistency(old: TreeHead, path: string[], { size, root }: TreeHead): boolean {
  if (old.size < 1 || old.size > size) return false;
  const ranges = consistencyRanges(old.size, size);
  let [oldRoot, newRoot] = [old.root, old.root];
  for (const [step, [from, to]] of ranges.entries()) {
    const sibling = path[step] ?? '';
    if (to === old.size) [oldRoot, newRoot] = [sibling, sibling];
    else if (from >= old.size) newRoot = nodeHash(newRoot, sibling);
    else [oldRoot, newRoot] = [nodeHash(sibling, oldRoot), nodeHash(sibling, newRoot)];
  }
  return path.length === ranges.length && oldRoot === old.root && newRoot === root;
}

/** The largest power of two below `size`. */
function splitOf(size: number): number {
  let split = 1;
  while (2 * split < size) split *= 2;
  return split;
}
