import { fromHex } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";

/* RFC 6962 Merkle trees. Hashes are in hex, and `leaves` are leaf hashes. */

/** The root of a growing tree, from one hash for each of its perfect subtrees. */
export class Frontier {
  private readonly peaks: string[] = [];
  private size = 0;

  constructor(private readonly crypto: Cryptography) {}

  add(leaf: string): void {
    let hash = leaf;
    for (let size = this.size++; size % 2 === 1; size = (size - 1) / 2) {
      hash = parent(this.crypto, this.peaks.pop() ?? "", hash);
    }
    this.peaks.push(hash);
  }

  root(): string {
    if (this.size === 0) return this.crypto.sha256("");
    return this.peaks.reduceRight((right, left) => parent(this.crypto, left, right));
  }
}

export function treeRoot(crypto: Cryptography, leaves: string[]): string {
  const frontier = new Frontier(crypto);
  for (const leaf of leaves) frontier.add(leaf);
  return frontier.root();
}

/** The siblings on the way from a leaf to the root, nearest first. */
export function proveInclusion(crypto: Cryptography, leaves: string[], index: number): string[] {
  if (leaves.length <= 1) return [];
  const [left, right] = split(leaves);
  return index < left.length
    ? [...proveInclusion(crypto, left, index), treeRoot(crypto, right)]
    : [...proveInclusion(crypto, right, index - left.length), treeRoot(crypto, left)];
}

/** Shows a witness who holds only the root of the first `oldSize` leaves that the tree has only grown. */
export function proveConsistency(crypto: Cryptography, leaves: string[], oldSize: number): string[] {
  const prove = (part: string[], size: number, known: boolean): string[] => {
    if (size >= part.length) return known ? [] : [treeRoot(crypto, part)];
    const [left, right] = split(part);
    return size <= left.length
      ? [...prove(left, size, known), treeRoot(crypto, right)]
      : [...prove(right, size - left.length, false), treeRoot(crypto, left)];
  };
  return oldSize > 0 ? prove(leaves, oldSize, true) : [];
}

export interface TreeHead {
  size: number;
  root: string;
}

export function isIncluded(
  crypto: Cryptography,
  tree: TreeHead,
  index: number,
  leaf: string,
  proof: string[],
): boolean {
  if (!(index >= 0 && index < tree.size && Number.isSafeInteger(tree.size)) || ![leaf, ...proof].every(isHash))
    return false;
  return climb(crypto, index, tree.size - 1, leaf, proof)?.whole === tree.root;
}

export function isConsistent(crypto: Cryptography, old: TreeHead, tree: TreeHead, proof: string[]): boolean {
  if (!(old.size > 0 && old.size <= tree.size && Number.isSafeInteger(tree.size))) return false;
  if (old.size === tree.size) return proof.length === 0 && old.root === tree.root;
  let [node, last] = [old.size - 1, tree.size - 1];
  while (node % 2 === 1) [node, last] = [half(node), half(last)];
  const [start, ...siblings] = node === 0 ? [old.root, ...proof] : proof;
  if (start === undefined || ![start, ...siblings].every(isHash)) return false;
  const roots = climb(crypto, node, last, start, siblings);
  return roots?.left === old.root && roots.whole === tree.root;
}

/** From a node to the root. `left` is the root of the tree that ends with that node. */
function climb(
  crypto: Cryptography,
  from: number,
  lastAtLevel: number,
  start: string,
  siblings: string[],
): { left: string; whole: string } | undefined {
  let [left, whole, used] = [start, start, 0];
  for (let node = from, last = lastAtLevel; last > 0; node = half(node), last = half(last)) {
    if (node % 2 === 0 && node === last) continue;
    const sibling = siblings[used++];
    if (sibling === undefined) return undefined;
    if (node % 2 === 0) whole = parent(crypto, whole, sibling);
    else [left, whole] = [parent(crypto, sibling, left), parent(crypto, sibling, whole)];
  }
  return used === siblings.length ? { left, whole } : undefined;
}

function parent(crypto: Cryptography, left: string, right: string): string {
  return crypto.sha256(fromHex(`01${left}${right}`));
}

function split(leaves: string[]): [string[], string[]] {
  const size = 2 ** (31 - Math.clz32(leaves.length - 1));
  return [leaves.slice(0, size), leaves.slice(size)];
}

function half(count: number): number {
  return Math.floor(count / 2);
}

function isHash(hash: string): boolean {
  return hash.length === 64;
}
