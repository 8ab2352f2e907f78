import { toText } from "../../calls/arguments.ts";
import { Dict } from "../../collections/dict.ts";
import { Tuple } from "../../collections/sequences.ts";
import { defineMethods, type MethodTable, variadic } from "../../core/definitions.ts";
import { ShioObject } from "../../core/object.ts";
import type { Value } from "../../core/value.ts";
import { fail, unsupported } from "../../errors/exception.ts";
import { clipText } from "../../formatting/format.ts";
import { asInt } from "../../numbers/int.ts";
import { toPointOffset } from "../../text/code-points.ts";
import { repr } from "../../text/repr.ts";
import { escapedPoint } from "./parser.ts";
import type { Pattern } from "./pattern.ts";
import { refusePattern, type Syntax } from "./syntax.ts";
import type { Translation } from "./translation.ts";

/** A text being searched. Offsets are in UTF-16 units; `text` is `whole` cut at `endpos`. */
export interface Subject {
  readonly whole: string;
  readonly text: string;
  readonly start: number;
  readonly isAscii: boolean;
}

export class Match extends ShioObject {
  private spans: RegExpIndicesArray | undefined = undefined;

  constructor(
    readonly pattern: Pattern,
    private readonly subject: Subject,
    private readonly translation: Translation,
    private readonly found: RegExpExecArray,
  ) {
    super();
  }

  get typeName(): string {
    return "Match";
  }

  override get qualifiedTypeName(): string {
    return "re.Match";
  }

  get start(): number {
    return this.found.index;
  }

  get end(): number {
    return this.found.index + this.found[0].length;
  }

  /** Undefined for a group that did not match. */
  text(group: number): string | undefined {
    const text = this.found[this.translation.slots[group] as number];
    const { always, whenUnset } = this.pattern.doubts;
    if ((text === undefined && whenUnset.has(group)) || (always.size > 0 && always.has(group))) {
      unsupported(
        `reading group ${group}, which a repetition may skip or leave empty; capture the whole repetition instead`,
      );
    }
    return text;
  }

  texts(fallback: Value): Value[] {
    const texts: Value[] = [];
    for (let group = 1; group <= this.pattern.syntax.groupCount; group++) texts.push(this.text(group) ?? fallback);
    return texts;
  }

  /** In code points. Asking JavaScript for positions slows every match, so this match is made again for them. */
  span(group: number): [number, number] {
    if (this.text(group) === undefined) return [-1, -1];
    if (group > 0) this.spans ??= this.pattern.matchWithSpans(this.translation, this.subject, this.start);
    const [start, end] = this.spans?.[this.translation.slots[group] as number] ?? [this.start, this.end];
    return [this.toPosition(start), this.toPosition(end)];
  }

  private toPosition(offset: number): number {
    return this.subject.isAscii ? offset : toPointOffset(this.subject.whole, offset);
  }

  toGroup(reference: Value): number {
    const { groupNames, groupCount } = this.pattern.syntax;
    const group = typeof reference === "string" ? groupNames.get(reference) : asInt(reference);
    return typeof group === "number" && group >= 0 && group <= groupCount ? group : fail("IndexError", "no such group");
  }

  /** The group that closed last. */
  private lastGroup(): number | undefined {
    const matched = [...this.pattern.syntax.groupBodies.keys()].filter((group) => this.text(group) !== undefined);
    return matched.length < 2 ? matched[0] : matched.reduce((a, b) => (this.span(b)[1] >= this.span(a)[1] ? b : a));
  }

  override getItem(reference: Value): Value {
    return this.text(this.toGroup(reference)) ?? null;
  }

  override repr(): string {
    return `<re.Match object; span=${new Tuple(this.span(0)).repr()}, match=${clipText(repr(this.found[0]), 50)}>`;
  }

  override attribute(name: string): Value | undefined {
    switch (name) {
      case "string":
        return this.subject.whole;
      case "re":
        return this.pattern;
      case "pos":
        return this.toPosition(this.subject.start);
      case "endpos":
        return this.toPosition(this.subject.text.length);
      case "lastindex":
        return this.lastGroup() ?? null;
      case "lastgroup": {
        const last = this.lastGroup();
        return [...this.pattern.syntax.groupNames].find(([, group]) => group === last)?.[0] ?? null;
      }
      default:
        return undefined;
    }
  }

  override get isUniform(): boolean {
    return true;
  }

  override methodTable(): MethodTable {
    return matchMethods;
  }
}

const matchMethods = defineMethods<Match>({
  "group(*groups)": variadic((self: Match, groups: Value[]) =>
    groups.length > 1
      ? new Tuple(groups.map((group) => self.getItem(group)))
      : self.getItem(groups.length ? (groups[0] as Value) : 0),
  ),
  "groups(default?)": (self, fallback = null) => new Tuple(self.texts(fallback)),
  "groupdict(default?)": (self, fallback = null) =>
    Dict.from(Array.from(self.pattern.syntax.groupNames, ([name, group]) => [name, self.text(group) ?? fallback])),
  "start(group?, /)": (self, group = 0) => self.span(self.toGroup(group))[0],
  "end(group?, /)": (self, group = 0) => self.span(self.toGroup(group))[1],
  "span(group?, /)": (self, group = 0) => new Tuple(self.span(self.toGroup(group))),
  "expand(template)": (self, template) => parseReplacement(toText(template), self.pattern.syntax)(self),
});

/** Turns a replacement such as `\1-\g<name>` into a function of the match. */
export function parseReplacement(template: string, syntax: Syntax): (match: Match) => string {
  let at = 0;
  const parts = template.split(/(\\(?:g<[^>]*>|0[0-7]{0,2}|[0-7]{3}|\d\d?|.)?)/s).map((token, turn) => {
    at += token.length;
    return turn % 2 === 0 ? token : readEscape(token, at - token.length, syntax);
  });
  return (match) => {
    let text = "";
    for (const part of parts) text += typeof part === "string" ? part : (match.text(part) ?? "");
    return text;
  };
}

/** Text, or the number of a group. */
function readEscape(token: string, at: number, { groupNames, groupCount }: Syntax): string | number {
  const [, name, digits] = /^\\(?:g<(.*)>|([1-9]\d?))$/s.exec(token) ?? [];
  const reference = name ?? digits;
  if (reference === undefined) {
    if (token === "\\g") refusePattern("missing <", at + 2);
    if (/^\\[xuUN]/.test(token)) refusePattern(`bad escape ${token}`, at);
    return /^\\[^a-zA-Z\d\\]/.test(token) ? token : String.fromCodePoint(escapedPoint(token, at));
  }
  if (!/^\d+$/.test(reference))
    return groupNames.get(reference) ?? fail("IndexError", `unknown group name ${repr(reference)}`);
  return Number(reference) <= groupCount
    ? Number(reference)
    : refusePattern(`invalid group reference ${reference}`, at + (name ? 3 : 1));
}
