export const UNIT = /[\p{L}\p{N}]/gu;

/** A value this long is looked for anywhere, and a shorter one only as whole words. */
const SHORTEST_FRAGMENT = 6;

/** A node of a trie over letters and digits in lower case. */
interface Branch {
  next: Map<string, Branch>;
  fake?: readonly string[];
}

/** Replaces texts letter for letter, whatever their separators and case, which it keeps. */
export class Fakes {
  private readonly root: Branch = { next: new Map() };

  /** Gives the fake that stands for `text`, which is an earlier one if that was another spelling of it. */
  add(text: string, fake: string): string {
    let branch = this.root;
    for (const [unit] of text.matchAll(UNIT)) {
      const next = branch.next.get(unit.toLowerCase()) ?? { next: new Map() };
      branch.next.set(unit.toLowerCase(), next);
      branch = next;
    }
    const drawn = fake.match(UNIT) ?? [];
    branch.fake ??= Array.from(text.matchAll(UNIT), (_, index) => drawn[index] ?? "x");
    return overwrite(text, branch.fake);
  }

  replace(text: string): string {
    const found = [...text.matchAll(UNIT)];
    const units = found.map(([unit]) => unit);
    const startsWord = (at: number): boolean =>
      (found[at - 1]?.index ?? -2) + (units[at - 1]?.length ?? 0) !== found[at]?.index;
    for (let at = 0; at < units.length; ) {
      const fake = this.longestAt(units, at, startsWord) ?? [units[at] ?? ""];
      for (const unit of fake) units[at++] = unit;
    }
    return overwrite(text, units);
  }

  private longestAt(
    units: readonly string[],
    from: number,
    startsWord: (at: number) => boolean,
  ): readonly string[] | undefined {
    let longest: readonly string[] | undefined;
    let branch = this.root.next.get(units[from]?.toLowerCase() ?? "");
    for (let to = from + 1; branch; branch = branch.next.get(units[to++]?.toLowerCase() ?? "")) {
      const counts = to - from >= SHORTEST_FRAGMENT || (startsWord(from) && startsWord(to));
      if (branch.fake && counts) longest = branch.fake;
    }
    return longest;
  }
}

export function inCaseOf(model: string, unit: string): string {
  if (unit === model) return unit;
  return model === model.toLowerCase() ? unit.toLowerCase() : unit.toUpperCase();
}

function overwrite(text: string, units: readonly string[]): string {
  let next = 0;
  return text.replace(UNIT, (unit) => inCaseOf(unit, units[next++] ?? "x"));
}
