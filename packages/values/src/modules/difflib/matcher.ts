import { Dict } from "../../collections/dict.ts";
import type { Value } from "../../core/value.ts";
import { fail } from "../../errors/exception.ts";

export type Block = [startInA: number, startInB: number, size: number];
export type Opcode = [tag: string, startInA: number, endInA: number, startInB: number, endInB: number];

/** Ratcliff and Obershelp's matching, with Python's choices among ties and its treatment of junk and popular items. */
export class Matcher {
  private readonly a: number[];
  private readonly b: number[];
  /** For each distinct item, where it is in `b`; empty for junk and popular ones. */
  private readonly places: number[][] = [];
  private readonly junk: Set<number>;

  constructor(a: Value[], b: Value[], junk: Value[], ignoresPopular: boolean) {
    const ids = new Dict();
    const idOf = (item: Value): number => {
      if (!ids.contains(item)) ids.set(item, this.places.push([]) - 1);
      return ids.get(item) as number;
    };
    this.a = a.map(idOf);
    this.b = b.map(idOf);
    this.junk = new Set(junk.map(idOf));
    for (const [at, id] of this.b.entries()) if (!this.junk.has(id)) this.places[id]?.push(at);
    const most = ignoresPopular && b.length >= 200 ? Math.floor(b.length / 100) + 1 : Infinity;
    for (const places of this.places) if (places.length > most) places.length = 0;
  }

  longest(aLow = 0, aHigh = this.a.length, bLow = 0, bHigh = this.b.length): Block {
    let [i, j, size] = this.longestClean(aLow, aHigh, bLow, bHigh);
    for (const overJunk of [false, true]) {
      const pairs = (x: number, y: number): boolean =>
        this.a[x] === this.b[y] && this.junk.has(this.b[y] as number) === overJunk;
      while (i > aLow && j > bLow && pairs(i - 1, j - 1)) [i, j, size] = [i - 1, j - 1, size + 1];
      while (i + size < aHigh && j + size < bHigh && pairs(i + size, j + size)) size++;
    }
    return [i, j, size];
  }

  private longestClean(aLow: number, aHigh: number, bLow: number, bHigh: number): Block {
    let best: Block = [aLow, bLow, 0];
    let runsBefore = new Map<number, number>();
    for (let i = aLow; i < aHigh; i++) {
      const runs = new Map<number, number>();
      for (const j of this.places[this.a[i] ?? -1] ?? fail("IndexError", "index out of range")) {
        if (j < bLow || j >= bHigh) continue;
        const size = (runsBefore.get(j - 1) ?? 0) + 1;
        runs.set(j, size);
        if (size > best[2]) best = [i - size + 1, j - size + 1, size];
      }
      runsBefore = runs;
    }
    return best;
  }

  /** In order, with neighbours joined, and ending with an empty block. */
  blocks(): Block[] {
    const found: Block[] = [];
    const pending: [number, number, number, number][] = [[0, this.a.length, 0, this.b.length]];
    for (const [aLow, aHigh, bLow, bHigh] of pending) {
      const [i, j, size] = this.longest(aLow, aHigh, bLow, bHigh);
      if (size === 0) continue;
      found.push([i, j, size]);
      pending.push([aLow, i, bLow, j], [i + size, aHigh, j + size, bHigh]);
    }
    const joined: Block[] = [];
    for (const block of found.sort((x, y) => x[0] - y[0])) {
      const last = joined.at(-1);
      if (last && last[0] + last[2] === block[0] && last[1] + last[2] === block[1]) last[2] += block[2];
      else joined.push(block);
    }
    return [...joined, [this.a.length, this.b.length, 0]];
  }

  opcodes(): Opcode[] {
    const codes: Opcode[] = [];
    let [doneA, doneB] = [0, 0];
    for (const [i, j, size] of this.blocks()) {
      if (doneA < i || doneB < j)
        codes.push([doneA === i ? "insert" : doneB === j ? "delete" : "replace", doneA, i, doneB, j]);
      [doneA, doneB] = [i + size, j + size];
      if (size > 0) codes.push(["equal", i, doneA, j, doneB]);
    }
    return codes;
  }

  /** The changes in groups, each with up to `context` equal items around it. */
  hunks(context: number): Opcode[][] {
    const codes = this.opcodes();
    const groups: Opcode[][] = [[]];
    for (const [at, code] of codes.entries()) {
      const [tag, i, iEnd, j, jEnd] = code;
      const [isFirst, isLast, kept] = [at === 0, at === codes.length - 1, Math.min(context, iEnd - i)];
      if (tag !== "equal" || (!isFirst && !isLast && iEnd - i <= 2 * context)) groups.at(-1)?.push(code);
      else {
        if (!isFirst) groups.at(-1)?.push([tag, i, i + kept, j, j + kept]);
        if (!isLast) groups.push([[tag, iEnd - kept, iEnd, jEnd - kept, jEnd]]);
      }
    }
    return groups.filter((group) => group.length > 0);
  }

  ratio(): number {
    return this.share(this.blocks().reduce((sum, block) => sum + block[2], 0));
  }

  /** An upper bound on `ratio`, from the items alone. */
  quickRatio(): number {
    const left = this.places.map(() => 0);
    for (const id of this.b) (left[id] as number)++;
    return this.share(this.a.filter((id) => (left[id] as number)-- > 0).length);
  }

  /** An upper bound on `ratio`, from the lengths alone. */
  lengthRatio(): number {
    return this.share(Math.min(this.a.length, this.b.length));
  }

  private share(matched: number): number {
    const all = this.a.length + this.b.length;
    return all === 0 ? 1 : (2 * matched) / all;
  }
}
