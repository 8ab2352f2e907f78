import { toSize, toText } from "../../calls/arguments.ts";
import { callEach } from "../../calls/call.ts";
import { Dict } from "../../collections/dict.ts";
import { List, Tuple } from "../../collections/sequences.ts";
import { defineMethods, type MethodDefinitions, type MethodTable } from "../../core/definitions.ts";
import { type HashKey, ShioObject } from "../../core/object.ts";
import type { Value } from "../../core/value.ts";
import { fail } from "../../errors/exception.ts";
import { clipText } from "../../formatting/format.ts";
import { type Flow, ShioIterator } from "../../iteration/iterator.ts";
import { typeLabel } from "../../operators/access.ts";
import { isCallable } from "../../operators/fields.ts";
import { isAsciiText } from "../../text/characters.ts";
import { toUnitOffset } from "../../text/code-points.ts";
import { repr } from "../../text/repr.ts";
import { type Doubts, findDoubts, mayPreferEmpty } from "./differences.ts";
import { Match, parseReplacement, type Subject } from "./match.ts";
import { parsePattern } from "./parser.ts";
import { regexFlags, type Syntax } from "./syntax.ts";
import { type Mode, type Translation, translatePattern } from "./translation.ts";

const modes: readonly Mode[] = ["search", "match", "fullmatch", "advance"];

export class Pattern extends ShioObject {
  readonly syntax: Syntax;
  readonly doubts: Doubts;
  private readonly prefersEmpty: boolean;
  private readonly translations: Translation[] = [];
  private readonly withSpans = new Map<Translation, RegExp>();

  constructor(
    private readonly source: string,
    flags: number,
  ) {
    super();
    this.syntax = parsePattern(source, flags);
    this.doubts = findDoubts(this.syntax);
    this.prefersEmpty = mayPreferEmpty(this.syntax.root, this.syntax);
  }

  get typeName(): string {
    return "Pattern";
  }

  override get qualifiedTypeName(): string {
    return "re.Pattern";
  }

  /** The first match at or after an offset. */
  find(subject: Subject, mode: Mode, from = subject.start): Match | null {
    const index = modes.indexOf(mode) * 2 + Number(subject.isAscii);
    this.translations[index] ??= translatePattern(this.syntax, mode, subject.isAscii);
    const translation = this.translations[index];
    translation.expression.lastIndex = from;
    const found = translation.expression.exec(subject.text);
    if (found === null) return null;
    const splitsPair = !subject.isAscii && (subject.text.codePointAt(found.index - 1) ?? 0) > 0xffff;
    return splitsPair ? this.find(subject, mode, found.index + 1) : new Match(this, subject, translation, found);
  }

  /** The match that follows another. After an empty one, Python looks for a longer one at the same place first. */
  findAfter(subject: Subject, { start, end }: Match): Match | null {
    if (end > start) return this.find(subject, "search", end);
    const longer = this.prefersEmpty ? this.find(subject, "advance", end) : null;
    return longer ?? this.find(subject, "search", end + ((subject.text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1));
  }

  /** Up to `most` matches, or all of them for 0. */
  findMany(subject: Subject, most = 0): Match[] {
    const all: Match[] = [];
    let match = most < 0 ? null : this.find(subject, "search");
    while (match !== null && all.push(match) !== most) match = this.findAfter(subject, match);
    return all;
  }

  matchWithSpans(translation: Translation, subject: Subject, from: number): RegExpIndicesArray | undefined {
    const expression =
      this.withSpans.get(translation) ?? new RegExp(translation.expression, `${translation.expression.flags}d`);
    this.withSpans.set(translation, expression);
    expression.lastIndex = from;
    return expression.exec(subject.text)?.indices;
  }

  private get flags(): number {
    return this.syntax.flags & regexFlags.ASCII ? this.syntax.flags : this.syntax.flags | regexFlags.UNICODE;
  }

  override repr(): string {
    const set = Object.entries(regexFlags).filter(([name, bit]) => this.flags & bit && name !== "UNICODE");
    return `re.compile(${clipText(repr(this.source), 200)}${set.length ? ", " : ""}${set.map(([name]) => `re.${name}`).join("|")})`;
  }

  override equals(other: Value): boolean {
    return other instanceof Pattern && other.hashKey() === this.hashKey();
  }

  override hashKey(): HashKey {
    return `pattern ${this.flags} ${this.source}`;
  }

  override attribute(name: string): Value | undefined {
    if (name === "pattern") return this.source;
    if (name === "flags") return this.flags;
    if (name === "groups") return this.syntax.groupCount;
    return name === "groupindex" ? Dict.from(this.syntax.groupNames) : undefined;
  }

  override methodTable(): MethodTable {
    return patternMethods;
  }
}

/** A tokenizer matches one long text at position after position, so the last text's scan is kept. */
let last = { text: "", isAscii: true };

function toSubject(whole: Value, pos: Value = 0, endpos?: Value): Subject {
  if (typeof whole !== "string") fail("TypeError", `expected string or bytes-like object, got '${typeLabel(whole)}'`);
  if (last.text !== whole) last = { text: whole, isAscii: isAsciiText(whole) };
  const offsetOf = (position: Value): number =>
    Math.min(toUnitOffset(whole, Math.max(0, Math.min(toSize(position), whole.length))), whole.length);
  return {
    whole,
    text: endpos === undefined ? whole : whole.slice(0, offsetOf(endpos)),
    start: pos === 0 ? 0 : offsetOf(pos),
    isAscii: last.isAscii,
  };
}

function* eachMatch(pattern: Pattern, subject: Subject): Flow {
  for (let match = pattern.find(subject, "search"); match !== null; match = pattern.findAfter(subject, match))
    yield match;
}

function findAll(pattern: Pattern, text: Value, pos?: Value, endpos?: Value): Value {
  const { groupCount } = pattern.syntax;
  const matches = pattern.findMany(toSubject(text, pos, endpos));
  return new List(
    matches.map((match) => (groupCount > 1 ? new Tuple(match.texts("")) : (match.text(groupCount) ?? ""))),
  );
}

function split(pattern: Pattern, text: Value, most: Value = 0): Value {
  const subject = toSubject(text);
  const parts: Value[] = [];
  let done = 0;
  for (const match of pattern.findMany(subject, toSize(most))) {
    parts.push(subject.text.slice(done, match.start), ...match.texts(null));
    done = match.end;
  }
  parts.push(subject.text.slice(done));
  return new List(parts);
}

function substituter(finish: (text: string, count: number) => Value): MethodDefinitions<Pattern>[string] {
  return (pattern, replacement, text, most = 0) => {
    const expand = isCallable(replacement) ? undefined : toExpander(toText(replacement, "the replacement"), pattern);
    const subject = toSubject(text);
    const matches = pattern.findMany(subject, toSize(most));
    const assemble = (pieces: Value[]): Value => {
      let [result, done] = ["", 0];
      for (const [at, match] of matches.entries()) {
        result += subject.text.slice(done, match.start) + toText(pieces[at] ?? "", "the replacement");
        done = match.end;
      }
      return finish(result + subject.text.slice(done), matches.length);
    };
    return expand ? assemble(matches.map(expand)) : callEach(replacement, matches, assemble);
  };
}

function toExpander(template: string, pattern: Pattern): (match: Match) => string {
  return template.includes("\\") ? parseReplacement(template, pattern.syntax) : () => template;
}

export const patternOperations = {
  "search(string, pos?, endpos?)": (self, text, pos, endpos) => self.find(toSubject(text, pos, endpos), "search"),
  "match(string, pos?, endpos?)": (self, text, pos, endpos) => self.find(toSubject(text, pos, endpos), "match"),
  "fullmatch(string, pos?, endpos?)": (self, text, pos, endpos) => self.find(toSubject(text, pos, endpos), "fullmatch"),
  "findall(string, pos?, endpos?)": findAll,
  "finditer(string, pos?, endpos?)": (self, text, pos, endpos) =>
    new ShioIterator("callable_iterator", eachMatch(self, toSubject(text, pos, endpos)), false),
  "split(string, maxsplit?)": split,
  "sub(repl, string, count?)": substituter((text) => text),
  "subn(repl, string, count?)": substituter((text, count) => new Tuple([text, count])),
} satisfies MethodDefinitions<Pattern>;

const patternMethods = defineMethods<Pattern>(patternOperations);
