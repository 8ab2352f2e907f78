import { toSize, toText } from "../../calls/arguments.ts";
import { callEach } from "../../calls/call.ts";
import { Dict } from "../../collections/dict.ts";
import { List, Tuple } from "../../collections/sequences.ts";
import { defineMethods, type MethodDefinitions, type MethodTable } from "../../core/definitions.ts";
import { type HashKey, ShioObject } from "../../core/object.ts";
import type { Task } from "../../core/suspension.ts";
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
import { regexFlags, type Syntax, widthOf } from "./syntax.ts";
import { type Mode, type Translation, translatePattern } from "./translation.ts";

const modes: readonly Mode[] = ["search", "match", "fullmatch", "advance"];

export class Pattern extends ShioObject {
  readonly syntax: Syntax;
  readonly doubts: Doubts;
  private readonly canBeEmpty: boolean;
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
    this.canBeEmpty = widthOf(this.syntax.root, this.syntax.groupBodies)[0] === 0;
    this.prefersEmpty = mayPreferEmpty(this.syntax.root, this.syntax);
  }

  get typeName(): string {
    return "Pattern";
  }

  override get qualifiedTypeName(): string {
    return "re.Pattern";
  }

  private translation({ isAscii }: Subject, mode: Mode): Translation {
    const index = modes.indexOf(mode) * 2 + Number(isAscii);
    this.translations[index] ??= translatePattern(this.syntax, mode, isAscii);
    return this.translations[index];
  }

  /** The translation, if JavaScript's own loop over all matches finds just what Python's would. */
  nativeScan(subject: Subject): Translation | undefined {
    const isSame =
      !this.canBeEmpty && subject.start === 0 && this.doubts.always.size + this.doubts.whenUnset.size === 0;
    return isSame ? this.translation(subject, "search") : undefined;
  }

  /** The first match at or after an offset. */
  find(subject: Subject, mode: Mode, from = subject.start): Match | null {
    const translation = this.translation(subject, mode);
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

  /** Visits up to `most` matches, or all of them for 0, and says how many there were. */
  visit(subject: Subject, most: number, onMatch: (match: Match) => void): number {
    let count = 0;
    for (
      let match = most < 0 ? null : this.find(subject, "search");
      match !== null;
      match = this.findAfter(subject, match)
    ) {
      onMatch(match);
      if (++count === most) break;
    }
    return count;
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

  override get isUniform(): boolean {
    return true;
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
  const subject = toSubject(text, pos, endpos);
  const native = groupCount === 0 ? pattern.nativeScan(subject) : undefined;
  if (native !== undefined) return new List([...(subject.text.match(native.expression) ?? [])]);
  const found: Value[] = [];
  pattern.visit(subject, 0, (match) =>
    found.push(groupCount > 1 ? new Tuple(match.texts("")) : (match.text(groupCount) ?? "")),
  );
  return new List(found);
}

function split(pattern: Pattern, text: Value, most: Value = 0): Value {
  const subject = toSubject(text);
  const parts: Value[] = [];
  let done = 0;
  pattern.visit(subject, toSize(most), (match) => {
    parts.push(subject.text.slice(done, match.start), ...match.texts(null));
    done = match.end;
  });
  parts.push(subject.text.slice(done));
  return new List(parts);
}

function substitute(pattern: Pattern, replacement: Value, text: Value, most: Value = 0): Value | Task {
  const subject = toSubject(text);
  const isLiteral = most === 0 && typeof replacement === "string" && !/[\\$]/.test(replacement);
  const native = isLiteral ? pattern.nativeScan(subject) : undefined;
  if (native !== undefined) return subject.text.replace(native.expression, toText(replacement));
  return substituteThen(pattern, replacement, subject, toSize(most), (result) => result);
}

function substituteThen(
  pattern: Pattern,
  replacement: Value,
  subject: Subject,
  most: number,
  finish: (text: string, count: number) => Value,
): Value | Task {
  let [result, done] = ["", 0];
  const replace = (match: Match, piece: string): void => {
    result += subject.text.slice(done, match.start) + piece;
    done = match.end;
  };
  if (!isCallable(replacement)) {
    const expand = parseReplacement(toText(replacement, "the replacement"), pattern.syntax);
    const count = pattern.visit(subject, most, (match) => replace(match, expand(match)));
    return finish(result + subject.text.slice(done), count);
  }
  const matches: Match[] = [];
  pattern.visit(subject, most, (match) => matches.push(match));
  return callEach(replacement, matches, (pieces) => {
    for (const [at, match] of matches.entries()) replace(match, toText(pieces[at] ?? "", "the replacement"));
    return finish(result + subject.text.slice(done), matches.length);
  });
}

export const patternOperations = {
  "search(string, pos?, endpos?)": (self, text, pos, endpos) => self.find(toSubject(text, pos, endpos), "search"),
  "match(string, pos?, endpos?)": (self, text, pos, endpos) => self.find(toSubject(text, pos, endpos), "match"),
  "fullmatch(string, pos?, endpos?)": (self, text, pos, endpos) => self.find(toSubject(text, pos, endpos), "fullmatch"),
  "findall(string, pos?, endpos?)": findAll,
  "finditer(string, pos?, endpos?)": (self, text, pos, endpos) =>
    new ShioIterator("callable_iterator", eachMatch(self, toSubject(text, pos, endpos)), false),
  "split(string, maxsplit?)": split,
  "sub(repl, string, count?)": substitute,
  "subn(repl, string, count?)": (self, replacement, text, most = 0) =>
    substituteThen(self, replacement, toSubject(text), toSize(most), (result, count) => new Tuple([result, count])),
} satisfies MethodDefinitions<Pattern>;

const patternMethods = defineMethods<Pattern>(patternOperations);
