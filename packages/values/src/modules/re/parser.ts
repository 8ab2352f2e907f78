import { fail, unsupported } from "../../errors/exception.ts";
import { codePointOf } from "../../text/code-points.ts";
import { repr } from "../../text/repr.ts";
import { refusePattern, regexFlags, type SetItem, type Syntax, type Term, widthOf } from "./syntax.ts";

const flagOfLetter: Record<string, number> = {
  i: regexFlags.IGNORECASE,
  m: regexFlags.MULTILINE,
  s: regexFlags.DOTALL,
  u: regexFlags.UNICODE,
  x: regexFlags.VERBOSE,
  a: regexFlags.ASCII,
};

export const controlEscapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Parses Python's dialect of regular expressions, with Python's errors. */
export function parsePattern(source: string, flags: number): Syntax {
  return new PatternParser(source, flags).parse();
}

class PatternParser {
  private at = 0;
  private groupCount = 0;
  private readonly groupNames = new Map<string, number>();
  private readonly groupBodies = new Map<number, Term>();

  constructor(
    private readonly source: string,
    private flags: number,
  ) {}

  parse(): Syntax {
    for (let global = this.readGlobalFlags(); global; global = this.readGlobalFlags()) this.flags |= toFlags(global[1]);
    const root = this.readChoice();
    if (this.at < this.source.length) refusePattern("unbalanced parenthesis", this.at);
    const { flags, groupCount, groupNames, groupBodies } = this;
    return { root, flags, groupCount, groupNames, groupBodies };
  }

  private readGlobalFlags(): RegExpExecArray | null {
    this.skipComments();
    return this.read(/\(\?([aimsux]+)\)/y);
  }

  private read(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const found = token.exec(this.source);
    if (found !== null) this.at = token.lastIndex;
    return found;
  }

  private skipComments(): void {
    this.read(this.flags & regexFlags.VERBOSE ? /(?:[\t-\r ]|#[^\n]*|\(\?#[^)]*\))*/y : /(?:\(\?#[^)]*\))*/y);
  }

  private readChoice(): Term {
    const parts = [this.readSequence()];
    while (this.read(/\|/y)) parts.push(this.readSequence());
    return parts.length === 1 ? (parts[0] as Term) : { kind: "choice", parts };
  }

  private readSequence(): Term {
    const parts: Term[] = [];
    let isRepeated = false;
    for (this.skipComments(); !"|)".includes(this.source.charAt(this.at)); this.skipComments()) {
      const start = this.at;
      const quantifier = this.read(/(?:([*+?])|\{(?!\})(\d*)(,?)(\d*)\})([?+]?)/y);
      if (quantifier && isRepeated) refusePattern("multiple repeat", start);
      parts.push(quantifier ? toRepeat(parts.pop(), quantifier) : this.readAtom());
      isRepeated = quantifier !== null;
    }
    return { kind: "sequence", parts };
  }

  private readAtom(): Term {
    const { flags, at } = this;
    const anchor = this.read(/[$^]|\\[AZbB]/y);
    if (anchor) return { kind: "anchor", symbol: anchor[0], flags };
    if (this.read(/\(/y)) return this.readGroup(at);
    if (this.read(/\[/y)) return this.readSet(at);
    if (this.read(/\./y))
      return { kind: "set", items: flags & regexFlags.DOTALL ? [] : [[10, 10]], negated: true, flags };
    const reference = this.read(/\\(?![0-7]{3})([1-9]\d?)/y);
    if (reference) return this.toReference(Number(reference[1]), at + 1);
    return { kind: "set", items: [this.readItem()], negated: false, flags };
  }

  private toReference(group: number, at: number): Term {
    if (group > this.groupCount) refusePattern(`invalid group reference ${group}`, at);
    if (!this.groupBodies.has(group)) refusePattern("cannot refer to an open group", at - 1);
    return { kind: "reference", group, flags: this.flags };
  }

  /** One character, escape or class. */
  private readItem(): SetItem {
    const start = this.at;
    const [token = ""] = this.read(/\\(?:x[\da-fA-F]{0,2}|u[\da-fA-F]{0,4}|U[\da-fA-F]{0,8}|[0-7]{1,3}|.)?|./suy) ?? [];
    if (/^\\[dDsSwW]$/.test(token)) return token.charAt(1);
    const point = token.startsWith("\\") ? escapedPoint(token, start) : codePointOf(token);
    return [point, point];
  }

  private readSet(start: number): Term {
    const negated = this.read(/\^/y) !== null;
    const items: SetItem[] = [];
    while (items.length === 0 || !this.read(/\]/y)) {
      if (this.at >= this.source.length) refusePattern("unterminated character set", start);
      const from = this.at;
      const first = this.readItem();
      const last = this.read(/-(?=[^\]])/y) && this.readItem();
      if (last === null) items.push(first);
      else if (typeof first !== "string" && typeof last !== "string" && first[0] <= last[0])
        items.push([first[0], last[0]]);
      else refusePattern(`bad character range ${this.source.slice(from, this.at)}`, from);
    }
    return { kind: "set", items, negated, flags: this.flags };
  }

  private readGroup(start: number): Term {
    if (!this.read(/\?/y)) return this.readCapture(start);
    const named = this.read(/P<([^>]*)>|P=([^)]*)\)/y);
    if (named) return this.readNamed(named[1] ?? named[2] ?? "", named[1] !== undefined, start);
    if (this.read(/>/y)) return { kind: "atomic", body: this.readBody(start) };
    const look = this.read(/<?[=!]/y);
    if (look) return this.readLook(look[0], start);
    const scoped = this.read(/([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) return this.readScoped((this.flags | toFlags(scoped[1])) & ~toFlags(scoped[2]), start);
    if (this.read(/[aimsux]+\)/y)) refusePattern("global flags not at the start of the expression", start);
    if (this.read(/\(/y))
      unsupported("conditional groups in a regular expression; write the two cases as alternatives");
    refusePattern(`unknown extension ?${this.read(/[P<]?.?/suy)?.[0]}`, start + 1);
  }

  private readNamed(name: string, defines: boolean, start: number): Term {
    if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name)) {
      refusePattern(name === "" ? "missing group name" : `bad character in group name ${repr(name)}`, start + 4);
    }
    const known = this.groupNames.get(name);
    if (!defines)
      return this.toReference(known ?? refusePattern(`unknown group name ${repr(name)}`, start + 4), start + 5);
    if (known !== undefined) {
      refusePattern(
        `redefinition of group name ${repr(name)} as group ${this.groupCount + 1}; was group ${known}`,
        start + 4,
      );
    }
    this.groupNames.set(name, this.groupCount + 1);
    return this.readCapture(start);
  }

  private readCapture(start: number): Term {
    const group = ++this.groupCount;
    const body = this.readBody(start);
    this.groupBodies.set(group, body);
    return { kind: "capture", group, body };
  }

  private readLook(opener: string, start: number): Term {
    const body = this.readBody(start);
    const [least, most] = widthOf(body, this.groupBodies);
    if (opener.startsWith("<") && least !== most) refusePattern("look-behind requires fixed-width pattern");
    return { kind: "look", opener, body };
  }

  private readScoped(flags: number, start: number): Term {
    const outer = this.flags;
    this.flags = flags;
    const body = this.readBody(start);
    this.flags = outer;
    return body;
  }

  private readBody(start: number): Term {
    const body = this.readChoice();
    return this.read(/\)/y) ? body : refusePattern("missing ), unterminated subpattern", start);
  }
}

function toFlags(letters = ""): number {
  return [...letters].reduce((flags, letter) => flags | (flagOfLetter[letter] ?? 0), 0);
}

function toRepeat(body: Term | undefined, quantifier: RegExpExecArray): Term {
  if (body === undefined || body.kind === "anchor") refusePattern("nothing to repeat", quantifier.index);
  const [, symbol, from, comma, to, manner] = quantifier;
  const least = symbol ? Number(symbol === "+") : Number(from);
  const most = symbol ? (symbol === "?" ? 1 : Infinity) : comma ? Number(to || Infinity) : least;
  if (least > most) refusePattern("min repeat greater than max repeat", quantifier.index + 1);
  if (least >= 2 ** 32 - 1 || (most >= 2 ** 32 - 1 && most < Infinity))
    fail("OverflowError", "the repetition number is too large");
  const repeated: Term = { kind: "repeat", least, most, lazy: manner === "?", body };
  return manner === "+" ? { kind: "atomic", body: repeated } : repeated;
}

export function escapedPoint(token: string, at: number): number {
  const [letter = ""] = token.slice(1);
  const digits = { x: 2, u: 4, U: 8 }[letter];
  if (letter === "") refusePattern("bad escape (end of pattern)", at);
  if (letter === "N") unsupported("character names in a regular expression; use \\u");
  if (digits !== undefined) {
    if (token.length !== digits + 2) refusePattern(`incomplete escape ${token}`, at);
    const point = Number.parseInt(token.slice(2), 16);
    return point > 0x10ffff ? refusePattern(`bad escape ${token}`, at) : point;
  }
  if (!/[0-7]/.test(letter)) {
    return (
      controlEscapes[letter] ??
      (/[a-z\d]/i.test(letter) ? refusePattern(`bad escape ${token}`, at) : codePointOf(letter))
    );
  }
  const point = Number.parseInt(token.slice(1), 8);
  return point > 255 ? refusePattern(`octal escape value ${token} outside of range 0-0o377`, at) : point;
}
