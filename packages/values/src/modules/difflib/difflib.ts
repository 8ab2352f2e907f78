import { BuiltinType, byName } from "../../builtins/type.ts";
import { toReal, toSize, toText } from "../../calls/arguments.ts";
import { callEach } from "../../calls/call.ts";
import { defineFunctions } from "../../calls/function.ts";
import { List, NamedTuple, Tuple } from "../../collections/sequences.ts";
import { ShioSet } from "../../collections/set.ts";
import { toBound } from "../../collections/slice.ts";
import { sortValues } from "../../collections/sorting.ts";
import { ambient } from "../../core/ambient.ts";
import { defineMethods, type MethodTable } from "../../core/definitions.ts";
import { ShioObject } from "../../core/object.ts";
import { willChange } from "../../core/purity.ts";
import type { Task } from "../../core/suspension.ts";
import type { Value } from "../../core/value.ts";
import { fail } from "../../errors/exception.ts";
import { generator, iterate, toArray } from "../../iteration/iterator.ts";
import { Float } from "../../numbers/float.ts";
import { getItem } from "../../operators/access.ts";
import { greaterThan, truthy } from "../../operators/comparison.ts";
import { repr } from "../../text/repr.ts";
import { type Block, Matcher } from "./matcher.ts";

class SequenceMatcher extends ShioObject {
  readonly born = ambient.epoch;
  a: Value = "";
  b: Value = "";
  private junk: Value[] = [];

  constructor(
    private readonly isJunk: Value,
    private readonly ignoresPopular: boolean,
  ) {
    super();
  }

  get typeName(): string {
    return "SequenceMatcher";
  }

  override get qualifiedTypeName(): string {
    return "difflib.SequenceMatcher";
  }

  get matcher(): Matcher {
    return new Matcher(toArray(this.a), toArray(this.b), this.junk, this.ignoresPopular);
  }

  /** Takes new sequences, and gives `result` once the junk among them is known. */
  setSequences(a: Value, b: Value, result: Value): Value | Task {
    willChange(this);
    [this.a, this.b] = [a, b];
    const distinct = this.isJunk === null ? [] : toArray(ShioSet.from(iterate(b)));
    return callEach(this.isJunk, distinct, (verdicts) => {
      this.junk = distinct.filter((_, at) => truthy(verdicts[at] as Value));
      return result;
    });
  }

  override attribute(name: string): Value | undefined {
    return name === "a" || name === "b" ? this[name] : undefined;
  }

  override methodTable(): MethodTable {
    return matcherMethods;
  }
}

const toMatch = (block: Block): Value => new NamedTuple("Match", ["a", "b", "size"], block);

const matcherMethods = defineMethods<SequenceMatcher>({
  "set_seqs(a, b)": (self, a, b) => self.setSequences(a, b, null),
  "set_seq1(a)": (self, a) => self.setSequences(a, self.b, null),
  "set_seq2(b)": (self, b) => self.setSequences(self.a, b, null),
  "ratio()": (self) => new Float(self.matcher.ratio()),
  "quick_ratio()": (self) => new Float(self.matcher.quickRatio()),
  "real_quick_ratio()": (self) => new Float(self.matcher.lengthRatio()),
  "find_longest_match(alo?, ahi?, blo?, bhi?)": (self, ...limits) =>
    toMatch(self.matcher.longest(...limits.map((limit) => toBound(limit ?? null)))),
  "get_matching_blocks()": (self) => new List(self.matcher.blocks().map(toMatch)),
  "get_opcodes()": (self) => new List(self.matcher.opcodes().map((code) => new Tuple(code))),
});

function closeMatches(word: Value, candidates: Value, count: Value = 3, cutoff: Value = new Float(0.6)): Value {
  if (!greaterThan(count, 0)) fail("ValueError", `n must be > 0: ${repr(count)}`);
  const least = toReal(cutoff);
  if (!(least >= 0 && least <= 1)) fail("ValueError", `cutoff must be in [0.0, 1.0]: ${repr(cutoff)}`);
  const scored = toArray(candidates).flatMap((candidate) => {
    const matcher = new Matcher(toArray(candidate), toArray(word), [], true);
    const ratio = matcher.quickRatio() >= least ? matcher.ratio() : -1;
    return ratio >= least ? [new Tuple([new Float(ratio), candidate])] : [];
  });
  return new List(
    sortValues(scored, true)
      .slice(0, toSize(count))
      .map((pair) => getItem(pair, 1)),
  );
}

function unifiedDiff(
  a: Value,
  b: Value,
  from: Value = "",
  to: Value = "",
  fromDate: Value = "",
  toDate: Value = "",
  context: Value = 3,
  end: Value = "\n",
): Value {
  const [before, after] = [toArray(a), toArray(b)];
  const hunks = new Matcher(before, after, [], true).hunks(toSize(context));
  const heading = (mark: string, name: Value, date: Value): string =>
    `${mark} ${toText(name)}${date === "" ? "" : `\t${toText(date)}`}${toText(end)}`;
  const span = (start = 0, stop = 0): string =>
    stop - start === 1 ? `${stop}` : `${stop === start ? start : start + 1},${stop - start}`;
  const marked = (mark: string, lines: Value[]): string[] => lines.map((line) => mark + toText(line));
  const lines = hunks.flatMap((hunk) => [
    `@@ -${span(hunk[0]?.[1], hunk.at(-1)?.[2])} +${span(hunk[0]?.[3], hunk.at(-1)?.[4])} @@${toText(end)}`,
    ...hunk.flatMap(([tag, i, iEnd, j, jEnd]) =>
      tag === "equal"
        ? marked(" ", before.slice(i, iEnd))
        : [...marked("-", before.slice(i, iEnd)), ...marked("+", after.slice(j, jEnd))],
    ),
  ]);
  return generator(
    (lines.length === 0 ? lines : [heading("---", from, fromDate), heading("+++", to, toDate), ...lines]).values(),
    false,
  );
}

export const members = [
  ...byName(
    new BuiltinType("difflib.SequenceMatcher", {
      methods: matcherMethods,
      construct: [
        "isjunk?, a?, b?, autojunk?",
        (isJunk = null, a = "", b = "", autojunk = true) => {
          const made = new SequenceMatcher(isJunk, truthy(autojunk));
          return made.setSequences(a, b, made);
        },
      ],
    }),
  ),
  ...defineFunctions({
    "get_close_matches(word, [possibilities], n?, cutoff?)": closeMatches,
    "unified_diff(a, b, fromfile?, tofile?, fromfiledate?, tofiledate?, n?, lineterm?)": unifiedDiff,
  }),
];
