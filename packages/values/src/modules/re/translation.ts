import { unsupported } from "../../errors/exception.ts";
import { SPACES } from "../../text/characters.ts";
import { codePointOf, textLength } from "../../text/code-points.ts";
import { anyTerm, regexFlags, type SetItem, type Syntax, type Term, widthOf } from "./syntax.ts";

/** How a pattern is applied. `advance` is `match`, but must take at least one character. */
export type Mode = "search" | "match" | "fullmatch" | "advance";

export interface Translation {
  readonly expression: RegExp;
  /** The JavaScript group for each of Python's. */
  readonly slots: readonly number[];
}

/** When the text is known to be ASCII, the much faster ASCII classes give the same answers. */
export function translatePattern(syntax: Syntax, mode: Mode, forAsciiText: boolean): Translation {
  const emitter = new Emitter(syntax, forAsciiText, mode === "advance" ? 1 : 0);
  const body = emitter.emit(syntax.root);
  const source = mode === "fullmatch" ? `(?:${body})$` : mode === "advance" ? `(?=([^]*))(?:${body})(?!\\1$)` : body;
  const unicode = forAsciiText && !source.includes("\\u{") ? "" : "u";
  const flags = (mode === "search" ? "g" : "y") + unicode + (emitter.foldsNatively ? "i" : "");
  return { expression: new RegExp(source, flags), slots: emitter.slots };
}

const WORD = "\\p{L}\\p{N}_";
const unicodeClasses: Record<string, string> = { d: "\\p{Nd}", s: SPACES, w: WORD };
const asciiClasses: Record<string, string> = { d: "\\d", s: "\\t-\\r ", w: "\\w" };

class Emitter {
  readonly slots = [0];
  /** JavaScript ignores case for a whole pattern or not at all, and only by Unicode's rules. */
  readonly foldsNatively: boolean;

  constructor(
    private readonly syntax: Syntax,
    private readonly forAsciiText: boolean,
    private slotCount: number,
  ) {
    const mask = regexFlags.IGNORECASE | regexFlags.ASCII;
    this.foldsNatively = !anyTerm(
      syntax.root,
      (term) => "flags" in term && (term.flags & mask) !== regexFlags.IGNORECASE,
    );
  }

  emit(term: Term): string {
    switch (term.kind) {
      case "set":
        return this.emitSet(term.items, term.negated, term.flags);
      case "anchor":
        return this.emitAnchor(term.symbol, term.flags);
      case "sequence":
        return term.parts.map((part) => this.emit(part)).join("");
      case "choice":
        return `(?:${term.parts.map((part) => this.emit(part)).join("|")})`;
      case "look":
        return `(?${term.opener}${this.emit(term.body)})`;
      case "capture":
        this.slots[term.group] = ++this.slotCount;
        return `(${this.emit(term.body)})`;
      case "atomic": {
        const slot = ++this.slotCount;
        return `(?=(${this.emit(term.body)}))(?:\\${slot})`;
      }
      case "reference":
        if (this.foldsByHand(term.flags))
          unsupported("a reference that ignores case where the rest of the pattern does not");
        return `(?:\\${this.slots[term.group]})`;
      case "repeat":
        return this.emitRepeat(term);
    }
  }

  private emitRepeat({ body, least, most, lazy }: Term & { kind: "repeat" }): string {
    const inner = this.emit(body);
    // JavaScript's `?` refuses an empty match, and so would leave the groups inside it unset.
    if (least === 0 && most === 1 && widthOf(body, this.syntax.groupBodies)[0] === 0)
      return lazy ? `(?:|${inner})` : `(?:${inner}|)`;
    return `(?:${inner}){${least},${most === Infinity ? "" : most}}${lazy ? "?" : ""}`;
  }

  private emitAnchor(symbol: string, flags: number): string {
    if (symbol === "\\A" || symbol === "\\Z") return symbol === "\\A" ? "^" : "$";
    if (symbol === "^") return flags & regexFlags.MULTILINE ? "(?<=^|\\n)" : "^";
    if (symbol === "$") return flags & regexFlags.MULTILINE ? "(?=\\n|$)" : "(?=\\n?$)";
    const unicodeEdge = `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`;
    const edge = this.forAsciiText || flags & regexFlags.ASCII ? "\\b" : unicodeEdge;
    return symbol === "\\b" ? edge : `(?!${edge}|^$)`;
  }

  private emitSet(items: SetItem[], negated: boolean, flags: number): string {
    const ranges = items.filter((item) => typeof item !== "string");
    const letters = items.filter((item) => typeof item === "string");
    const others = flags & regexFlags.IGNORECASE ? this.otherCases(ranges, flags) : [];
    const classes = letters.filter((letter) => letter >= "a").map((letter) => this.classOf(letter, flags));
    const inside = [...ranges, ...others].map(spellRange).join("") + classes.join("");
    const complements = letters
      .filter((letter) => letter < "a")
      .map((letter) => `[^${this.classOf(letter.toLowerCase(), flags)}]`);
    if (complements.length === 0) return `[${negated ? "^" : ""}${inside}]`;
    if (items.length === 1 && !negated) return complements.join("");
    return `(?${negated ? "!" : "="}[${inside}]|${complements.join("|")})[^]`;
  }

  private classOf(letter: string, flags: number): string {
    const isAscii = flags & regexFlags.ASCII || (this.forAsciiText && letter !== "s");
    return (isAscii ? asciiClasses : unicodeClasses)[letter] as string;
  }

  private foldsByHand(flags: number): boolean {
    return !this.foldsNatively && (flags & regexFlags.IGNORECASE) !== 0;
  }

  private otherCases(ranges: (readonly [number, number])[], flags: number): [number, number][] {
    const isAscii = (flags & regexFlags.ASCII) !== 0;
    const has = (point: number): boolean => ranges.some(([first, last]) => first <= point && point <= last);
    const points: number[] = [];
    for (const family of isAscii ? [] : CASE_FAMILIES) if (family.some(has)) points.push(...family);
    for (const [first, last] of this.foldsNatively ? [] : ranges) {
      for (let point = first; point <= Math.min(last, isAscii ? 127 : LAST_CASED); point++) {
        const character = String.fromCodePoint(point);
        const forms = [character.toLowerCase(), character.toUpperCase()].filter(
          (form) => form !== character && textLength(form) === 1,
        );
        points.push(...forms.map(codePointOf));
      }
    }
    return points.filter((point) => point < 128 || !this.forAsciiText).map((point) => [point, point]);
  }
}

const LAST_CASED = 0x1e943;

/** Letters that Python takes for one another, beyond a plain upper and lower pair. */
const CASE_FAMILIES = ["iIİı", "sSſ", "kK\u212a", "σΣς"].map((letters) => Array.from(letters, codePointOf));

function spellRange([first, last]: readonly [number, number]): string {
  const spell = (point: number): string =>
    point < 128 ? `\\x${point.toString(16).padStart(2, "0")}` : `\\u{${point.toString(16)}}`;
  return first === last ? spell(first) : `${spell(first)}-${spell(last)}`;
}
